"""Read a file in any supported format."""

from dataclasses import replace
from os import PathLike

from .files import decode, read_file
from .objects import as_transcript
from .text import from_text
from .transcript import Transcript

FORMATS = ("text", "whisper")


def read_bytes(data: bytes, *, source: str, format: str | None = None) -> list[Transcript]:
    import json

    text = decode(data, source)
    is_json = format == "whisper" or (format is None and text.lstrip().startswith("{"))
    return [replace(as_transcript(json.loads(text)) if is_json else from_text(text), source=source)]


def read_all(path: str | PathLike[str], *, format: str | None = None) -> list[Transcript]:
    return read_bytes(read_file(path), source=str(path), format=format)


def read(path: str | PathLike[str], *, format: str | None = None) -> Transcript:
    return read_all(path, format=format)[0]
