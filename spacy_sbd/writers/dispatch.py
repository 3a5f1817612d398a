"""Every output format, from Python."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from ..errors import InputError
from ..files import FilePath, write_atomically
from ..readers.objects import as_transcript
from ..splitting.options import Settings
from ..splitting.result import split_transcript
from ..splitting.run import Speech
from ..transcript.transcript import Transcript
from .format_table import SubtitleLimits, Writer, format_for, format_named
from .subtitle_layout import Cue, make_cues, require_times


def render(speech: Speech, to: str = "text", **options: Any) -> Any:
    """The sentences as a string in the format `to`; for "docbin", as bytes.

    `speech` is what `split` takes, or a list of Transcripts. The options are those of `split`,
    and for subtitles `max_chars` (in a line), `max_lines` and `max_seconds`.
    """
    return render_all(_transcripts(speech), format_named(to), *_read_options(options))


def write(speech: Speech, path: FilePath, to: str | None = None, **options: Any) -> None:
    """Save what `render` gives, by default in the format that the extension names."""
    transcripts, format = _transcripts(speech), format_for(path, to)
    content = render_all(transcripts, format, *_read_options(options))
    write_atomically(path, content, filter(None, (each.source for each in transcripts)))


def subtitles(speech: Speech, **options: Any) -> list[Cue]:
    """The cues that SRT and WebVTT output hold. The options are those of `render`."""
    settings, caps = _read_options(options)
    return make_cues(split_transcript(require_times(as_transcript(speech)), settings), caps)


def render_all(
    transcripts: Sequence[Transcript], format: Writer, settings: Settings, caps: SubtitleLimits
) -> str | bytes:
    if format.subtitles:
        if len(transcripts) != 1:
            raise InputError(
                f"{transcripts[0].source or 'The input'}: has {len(transcripts)} recordings, and a "
                "subtitle file holds one. Write a file for each: on the command line, -o FOLDER/."
            )
        require_times(transcripts[0])
    if format.name == "minutes":
        settings = replace(settings, punctuate=True)
    whole = format.name == "docbin"
    if whole and settings.drop_fillers:
        raise InputError("A DocBin holds the text as it was spoken, so fillers cannot be dropped.")
    return format.write(
        [split_transcript(each, settings, in_place=whole) for each in transcripts], caps
    )


def _transcripts(speech: Speech) -> list[Transcript]:
    if isinstance(speech, list | tuple) and speech and isinstance(speech[0], Transcript):
        return list(map(as_transcript, speech))
    return [as_transcript(speech)]


def _read_options(options: dict[str, Any]) -> tuple[Settings, SubtitleLimits]:
    caps = {
        field.name: options.pop(field.name)
        for field in fields(SubtitleLimits)
        if field.name in options
    }
    return Settings(**options), SubtitleLimits(**caps)
