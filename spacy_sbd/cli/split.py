"""`spacy-sbd split`."""

import re
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..files import STDIN
from ..writers.format_table import FORMATS, Layout
from .split_paths import plan


def split(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE",
            help="Transcripts, or folders of them. - is standard input, the default in a pipe.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        Option(
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}. By default, as the extension of -o says, or text.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="A file, or a folder for a file per input."),
    ] = None,
    from_: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help="The input format, such as text, whisper or srt. By default, told from content.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The input's encoding, such as euc_jp, if it cannot be told."),
    ] = None,
    time_unit: Annotated[
        str | None,
        Option(metavar="UNIT", help="s, cs, ms or us, for times whose format does not say."),
    ] = None,
    tiers: Annotated[
        str | None, Option(metavar="A,B", help="The TextGrid or ELAN tiers that hold speech.")
    ] = None,
    punctuate: Annotated[bool, Option("--punctuate", help="Write 。, ？ and 、.")] = False,
    drop_fillers: Annotated[
        bool, Option("--drop-fillers", help="Leave out えー, あのー and the like.")
    ] = False,
    threshold: Annotated[
        float | None,
        Option(metavar="0..1", help="The probability needed for a boundary; lower cuts more."),
    ] = None,
    marks: Annotated[
        str | None,
        Option(
            metavar="RULE", help="trust or ignore the input's 。？！. By default each is judged."
        ),
    ] = None,
    strong_clauses: Annotated[
        bool, Option("--strong-clauses", help="Also cut after けど, が and し.")
    ] = False,
    model: Annotated[
        str | None, Option(metavar="PATH", help="A trained pipeline in place of the bundled one.")
    ] = None,
    speakers: Annotated[
        str | None, Option(metavar="A=山田,B=鈴木", help="New names for the speakers.")
    ] = None,
    style: Annotated[
        str,
        Option(metavar="NAME", help="Subtitles: plain, or broadcast for spaces in place of 、。"),
    ] = Layout.style,
    max_chars: Annotated[
        int | None,
        Option(metavar="N", help="Subtitles: full-width characters in a line; 16, broadcast 13."),
    ] = None,
    max_lines: Annotated[
        int, Option(metavar="N", help="Subtitles: lines in a cue.")
    ] = Layout.max_lines,
    max_seconds: Annotated[
        float, Option(metavar="N", help="Subtitles: seconds that a cue lasts.")
    ] = Layout.max_seconds,
    max_speed: Annotated[
        float | None,
        Option(metavar="N", help="Subtitles: report cues over N characters a second; broadcast 4."),
    ] = None,
    stream: Annotated[
        bool, Option("--stream", help="Read live text from standard input; print as it goes.")
    ] = False,
    jobs: Annotated[
        int, Option("--jobs", "-j", metavar="N", min=1, help="Files to work on at once.")
    ] = 1,
) -> None:
    """Split transcripts into sentences.

    \b
      spacy-sbd split talk.json                        a sentence per line
      spacy-sbd split talk.json -o talk.srt            subtitles
      spacy-sbd split meeting.vtt --to minutes --drop-fillers
      spacy-sbd split talks/ --to jsonl -o out/ --jobs 2
      recogniser | spacy-sbd split --stream --punctuate
    """
    if stream and speakers:
        raise InputError("--speakers does not work with --stream.")
    if stream and (output or (files or [STDIN]) != [STDIN]):
        raise InputError("--stream reads standard input, and prints its sentences.")
    work = plan([STDIN] if stream else files or [], output, to)
    joined = len(work.sources) > 1 and not work.to_folder
    names = _read_names(speakers) if speakers else None
    layout = Layout(max_chars, max_lines, max_seconds, max_speed, style.lower(), names, joined)

    from ..splitting.options import Settings
    from .split_files import Job, run_batch
    from .split_stream import run_stream

    settings = Settings(model, threshold, strong_clauses, punctuate, drop_fillers, marks)
    chosen = [name.strip() for name in tiers.split(",")] if tiers else None
    reading = {"format": from_, "encoding": encoding, "time_unit": time_unit, "tiers": chosen}
    if stream:
        run_stream(work.format, settings, reading)
    elif not run_batch(work, Job(reading, work.format, settings, layout, work.to_folder), jobs):
        raise Exit(1)


def _read_names(option: str) -> dict[str, str]:
    """`A=山田,B=鈴木` as a mapping. Its marks may also be full-width."""
    pairs = [re.split("[=＝]", pair) for pair in re.split("[,，、]", option) if pair.strip()]
    if not all(len(pair) == 2 and all(map(str.strip, pair)) for pair in pairs):
        raise InputError(f"--speakers is {option!r}; write it like A=山田,B=鈴木.")
    return {label.strip(): name.strip() for label, name in pairs}
