"""The output formats and subtitle limits. It imports no writer, so that `--help` is quick."""

from dataclasses import dataclass
from importlib import import_module
from numbers import Integral, Real
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..files import FilePath


@dataclass(frozen=True)
class SubtitleLimits:
    max_chars: int = 16  # in a line
    max_lines: int = 2
    max_seconds: float = 7.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least, kind, noun = (
                (0.1, Real, "number") if name == "max_seconds" else (1, Integral, "whole number")
            )
            if not (isinstance(value, kind) and float(value) >= least):
                raise InputError(f"{name} is {value!r}; it must be a {noun}, {least} or more.")


if TYPE_CHECKING:
    from ..splitting.result import SplitResult


class Writer(NamedTuple):
    name: str
    suffix: str
    module: str  # has a function `write_NAME`, from talks to text or bytes
    appendable: bool = False  # whether two outputs, one after the other, are one output
    subtitles: bool = False  # takes one talk, and the caps

    def write(self, talks: "list[SplitResult]", caps: "SubtitleLimits") -> str | bytes:
        writer = getattr(import_module(f".{self.module}", __package__), f"write_{self.name}")
        return writer(*talks, caps) if self.subtitles else writer(talks)


FORMATS = {
    format.name: format
    for format in (
        Writer("text", ".txt", "text", appendable=True),
        Writer("jsonl", ".jsonl", "text", appendable=True),
        Writer("minutes", ".minutes.txt", "text", appendable=True),
        Writer("srt", ".srt", "subtitle_files", subtitles=True),
        Writer("vtt", ".vtt", "subtitle_files", subtitles=True),
        Writer("conllu", ".conllu", "conllu_docbin", appendable=True),
        Writer("docbin", ".spacy", "conllu_docbin"),
        Writer("html", ".html", "review"),
    )
}


def format_named(name: str) -> Writer:
    if name.lower() not in FORMATS:
        raise InputError(f"Unknown output format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: FilePath) -> Writer | None:
    """The format whose suffix, the longest, the file has."""
    name = PurePath(path).name.lower()
    fitting = [format for format in FORMATS.values() if name.endswith(format.suffix)]
    return max(fitting, key=lambda format: len(format.suffix), default=None)


def format_for(path: FilePath, name: str | None) -> Writer:
    """The format that is named, or else the file's."""
    format = format_named(name) if name else format_of(path)
    if format is None:
        suffixes = ", ".join(format.suffix for format in FORMATS.values())
        raise InputError(f"{path}: its extension is none of {suffixes}. Name the output format.")
    return format
