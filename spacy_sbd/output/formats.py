"""The table of output formats. It imports no writer, so that the command's help is quick."""

from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from .files import FilePath

if TYPE_CHECKING:
    from .caps import Caps
    from .talk import Talk


class Format(NamedTuple):
    name: str
    suffix: str
    module: str  # has a function `write_NAME`, from talks to text or bytes
    appendable: bool = False  # whether two outputs, one after the other, are one output
    subtitles: bool = False  # takes one talk, and the caps

    def write(self, talks: "list[Talk]", caps: "Caps") -> str | bytes:
        writer = getattr(import_module(f".{self.module}", __package__), f"write_{self.name}")
        return writer(*talks, caps) if self.subtitles else writer(talks)


FORMATS = {
    format.name: format
    for format in (
        Format("text", ".txt", "plain", appendable=True),
        Format("jsonl", ".jsonl", "plain", appendable=True),
        Format("minutes", ".minutes.txt", "plain", appendable=True),
        Format("srt", ".srt", "subtitle_files", subtitles=True),
        Format("vtt", ".vtt", "subtitle_files", subtitles=True),
        Format("conllu", ".conllu", "corpora", appendable=True),
        Format("docbin", ".spacy", "corpora"),
        Format("html", ".html", "review"),
    )
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"Unknown output format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: FilePath) -> Format | None:
    """The format whose suffix, the longest, the file has."""
    name = PurePath(path).name.lower()
    fitting = [format for format in FORMATS.values() if name.endswith(format.suffix)]
    return max(fitting, key=lambda format: len(format.suffix), default=None)


def format_for(path: FilePath, name: str | None) -> Format:
    """The format that is named, or else the file's."""
    format = format_named(name) if name else format_of(path)
    if format is None:
        suffixes = ", ".join(format.suffix for format in FORMATS.values())
        raise InputError(f"{path}: its extension is none of {suffixes}. Name the output format.")
    return format
