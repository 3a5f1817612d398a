"""The output formats and their options. It imports no writer, so that `--help` is quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from numbers import Integral, Real
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, require_choice
from ..files import FilePath

if TYPE_CHECKING:
    from ..splitting.result import SplitResult

# For each style of subtitles: the width of a line, and the characters that a viewer reads a second.
STYLES = {"plain": (16, None), "broadcast": (13, 4.0)}


@dataclass(frozen=True)
class Layout:
    """How sentences are laid out. `render` describes each field."""

    max_chars: int | None = None
    max_lines: int = 2
    max_seconds: float = 7.0
    max_speed: float | None = None
    style: str = "plain"
    speakers: Mapping[str, str] | None = None
    headings: bool = False

    def __post_init__(self) -> None:
        require_choice("subtitles", list(STYLES), style=self.style)
        for name in ("max_chars", "max_lines", "max_seconds", "max_speed"):
            value, whole = getattr(self, name), name in ("max_chars", "max_lines")
            least, kind, noun = (1, Integral, "whole number") if whole else (0.1, Real, "number")
            left_to_style = value is None and name in ("max_chars", "max_speed")
            if not (left_to_style or (isinstance(value, kind) and float(value) >= least)):
                raise InputError(f"{name} is {value!r}; it must be a {noun}, {least} or more.")
        names = self.speakers or {}
        if not isinstance(names, Mapping) or not all(
            isinstance(name, str) and name.strip() for name in names.values()
        ):
            raise InputError(f"speakers is {names!r}; it must be like {{'A': '山田'}}.")

    @property
    def line_width(self) -> int:
        """In full-width characters."""
        return self.max_chars or STYLES[self.style][0]

    @property
    def reading_speed(self) -> float | None:
        """In full-width characters a second; None if any speed will do."""
        return self.max_speed or STYLES[self.style][1]


class Writer(NamedTuple):
    name: str
    suffix: str
    module: str  # has a function `write_NAME`, from a list of results to text or bytes
    appendable: bool = False  # whether two outputs, one after the other, are one output
    subtitles: bool = False  # takes one result, not a list

    def write(self, results: "list[SplitResult]", layout: Layout) -> str | bytes:
        writer = getattr(import_module(f".{self.module}", __package__), f"write_{self.name}")
        if self.subtitles:
            return writer(*results, layout)
        return writer(results, layout) if self.name == "minutes" else writer(results)


FORMATS = {
    format.name: format
    for format in (
        Writer("text", ".txt", "text", appendable=True),
        Writer("jsonl", ".jsonl", "text", appendable=True),
        Writer("minutes", ".minutes.txt", "minutes", appendable=True),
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
