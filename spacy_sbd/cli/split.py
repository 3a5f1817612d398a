"""`spacy-sbd split`."""

from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..files import STDIN
from ..writers.format_table import FORMATS, SubtitleLimits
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
    punctuate: Annotated[bool, Option("--punctuate", help="Write 。, ？ and 、.")] = False,
    drop_fillers: Annotated[
        bool, Option("--drop-fillers", help="Leave out えー, あのー and the like.")
    ] = False,
    threshold: Annotated[
        float | None,
        Option(metavar="0..1", help="The probability needed for a boundary; lower cuts more."),
    ] = None,
    strong_clauses: Annotated[
        bool, Option("--strong-clauses", help="Also cut after けど, が and し.")
    ] = False,
    model: Annotated[
        str | None, Option(metavar="PATH", help="A trained pipeline in place of the bundled one.")
    ] = None,
    max_chars: Annotated[
        int, Option(metavar="N", help="Subtitles: characters in a line.")
    ] = SubtitleLimits.max_chars,
    max_lines: Annotated[
        int, Option(metavar="N", help="Subtitles: lines in a cue.")
    ] = SubtitleLimits.max_lines,
    max_seconds: Annotated[
        float, Option(metavar="N", help="Subtitles: seconds that a cue lasts.")
    ] = SubtitleLimits.max_seconds,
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
    caps = SubtitleLimits(max_chars, max_lines, max_seconds)
    if stream and (output or (files or [STDIN]) != [STDIN] or (from_ or "text").lower() != "text"):
        raise InputError("--stream reads plain text on standard input, and prints its sentences.")
    work = plan([STDIN] if stream else files or [], output, to)

    from ..splitting.options import Settings
    from .split_files import Job, run_batch
    from .split_stream import run_stream

    settings = Settings(model, threshold, strong_clauses, punctuate, drop_fillers)
    if stream:
        run_stream(work.format, settings)
    elif not run_batch(work, Job(from_, work.format, settings, caps, work.to_folder), jobs):
        raise Exit(1)
