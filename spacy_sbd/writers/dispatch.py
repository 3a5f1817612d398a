"""Every output format, from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

from ..errors import InputError, warn
from ..files import FilePath, write_atomically
from ..readers.objects import as_transcript
from ..splitting.options import Settings
from ..splitting.result import split_transcript
from ..splitting.run import Speech
from ..transcript.transcript import Transcript
from .format_table import Layout, Writer, format_for, format_named
from .subtitle_cues import Cue, make_cues
from .subtitle_input import for_subtitles


def render(speech: Speech, to: str = "text", **options: Any) -> Any:
    """The sentences as a string in the format `to`; for "docbin", as bytes.

    `speech` is what `split` takes, or a list of Transcripts. The options are those of `split`, and:

    Args:
        speakers: New names for the speakers, as in {"A": "山田"}.
        headings: In minutes, name even a single recording. Several always have headings.
        style: For subtitles, "plain" or "broadcast".
        max_chars: The width of a subtitle's line, where a half-width character counts half.
        max_lines, max_seconds: The most that one cue holds and lasts.
        max_speed: Warn of cues with more characters a second than this.
    """
    return render_all(_transcripts(speech), format_named(to), *_read_options(options))


def write(speech: Speech, path: FilePath, to: str | None = None, **options: Any) -> None:
    """Save what `render` gives, by default in the format that the extension names."""
    transcripts, format = _transcripts(speech), format_for(path, to)
    content = render_all(transcripts, format, *_read_options(options))
    write_atomically(path, content, filter(None, (each.source for each in transcripts)))


def subtitles(speech: Speech, **options: Any) -> list[Cue]:
    """The cues that SRT and WebVTT output hold. The options are those of `render`."""
    settings, layout = _read_options(options)
    (transcript,) = _renamed([for_subtitles(as_transcript(speech))], layout.speakers)
    return make_cues(split_transcript(transcript, settings), layout)


def render_all(
    transcripts: Sequence[Transcript], format: Writer, settings: Settings, layout: Layout
) -> str | bytes:
    if format.subtitles:
        if len(transcripts) != 1:
            raise InputError(
                f"{transcripts[0].source or 'The input'}: has {len(transcripts)} recordings, and a "
                "subtitle file holds one. Write a file for each: on the command line, -o FOLDER/."
            )
        transcripts = [for_subtitles(transcripts[0])]
    if format.name == "minutes":
        settings = replace(settings, punctuate=True)
    whole = format.name == "docbin"
    if whole and settings.drop_fillers:
        raise InputError("A DocBin holds the text as it was spoken, so fillers cannot be dropped.")
    renamed = _renamed(transcripts, layout.speakers)
    results = [split_transcript(each, settings, in_place=whole) for each in renamed]
    return format.write(results, layout)


def _renamed(
    transcripts: Sequence[Transcript], names: Mapping[str, str] | None
) -> Sequence[Transcript]:
    """Renaming comes before splitting, so that two labels for one person make one turn."""
    if not names:
        return transcripts
    new: dict[Any, str] = {str(label): " ".join(name.split()) for label, name in names.items()}
    found = dict.fromkeys(filter(None, chain.from_iterable(t.speakers for t in transcripts)))
    if missing := [label for label in new if label not in found]:
        warn(
            f"{transcripts[0].source or 'The input'}: has no speaker {', '.join(missing)} to "
            f"rename. Its speakers: {', '.join(found) or 'none'}."
        )
    return [
        replace(each, speakers=tuple(map(new.get, each.speakers, each.speakers)))
        for each in transcripts
    ]


def _transcripts(speech: Speech) -> list[Transcript]:
    if isinstance(speech, list | tuple) and speech and isinstance(speech[0], Transcript):
        return list(map(as_transcript, speech))
    return [as_transcript(speech)]


def _read_options(options: dict[str, Any]) -> tuple[Settings, Layout]:
    layout = {
        field.name: options.pop(field.name) for field in fields(Layout) if field.name in options
    }
    return Settings(**options), Layout(**layout)
