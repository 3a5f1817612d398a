"""The `spacy-sbd` command. Subcommands import spaCy only when they run, so that help is quick."""

import io
import os
import signal
import sys
from typing import Annotated

import typer

import spacy_sbd

from ..errors import InputError
from .adapt import adapt
from .config import config
from .convert import convert
from .evaluate import evaluate
from .messages import report, show_warnings
from .split import split

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (split, evaluate, convert, adapt, config):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy-sbd {spacy_sbd.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn spoken Japanese, as recognisers and transcribers write it, into sentences."""


def main() -> None:
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115  (it was closed)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    show_warnings()
    # Leave by an exception, as on Ctrl-C, so that a half-written file is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if sys.stdout is None:
            raise InputError("standard output is closed. Redirect it to /dev/null instead.")
        app(prog_name="spacy-sbd")  # typer ends quietly on Ctrl-C and on a closed pipe
    except (InputError, OSError) as error:
        report(error)
        sys.exit(1)
    except MemoryError:
        report("out of memory. Split the input into parts, or use fewer --jobs.")
        sys.exit(1)
