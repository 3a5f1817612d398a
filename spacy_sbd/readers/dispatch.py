"""Reads a file in any supported format: the table of readers, and the choice among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import PurePath
from typing import Any, NamedTuple

from ..errors import InputError
from ..files import check_size, decode, read_file
from ..transcript.plain_text import from_text
from ..transcript.transcript import Transcript
from ..transcript.word_alignment import Json
from . import annotation_tiers as annotations
from . import cloud, subtitles, tables, whisper
from . import local as offline
from . import parsing as records
from . import sentences as jsonl
from .local import has_split_characters
from .objects import from_words
from .parsing import expecting


class Reader(NamedTuple):
    """`matches` and `read` take the text; for JSON, one top-level object and all of them."""

    matches: Callable[[Any], bool]
    read: Callable[[Any], Transcript | list[Transcript]]
    suffixes: Sequence[str] = ()


def _is_word(record: Json) -> bool:
    return "word" in record


# The first match wins, so the particular come before the general.
JSON_FORMATS = {
    "jsonl": Reader(jsonl.is_jsonl, jsonl.read_jsonl),
    "whisper-cpp": Reader(offline.is_whisper_cpp, offline.read_whisper_cpp),
    "vosk": Reader(offline.is_vosk, offline.read_vosk),
    "amivoice": Reader(cloud.is_amivoice, cloud.read_amivoice),
    "google": Reader(cloud.is_google, cloud.read_google),
    "aws": Reader(cloud.is_aws, cloud.read_aws),
    "azure": Reader(cloud.is_azure, cloud.read_azure),
    "deepgram": Reader(cloud.is_deepgram, cloud.read_deepgram),
    "reazonspeech": Reader(offline.is_reazonspeech, offline.read_reazonspeech),
    "json3": Reader(subtitles.is_json3, subtitles.read_json3),
    "whisperx": Reader(whisper.is_whisperx, whisper.read_whisperx),
    "whisper": Reader(whisper.is_whisper, whisper.read_whisper),
    "words": Reader(_is_word, from_words),
}
TEXT_FORMATS = {
    "vtt": Reader(subtitles.is_vtt, subtitles.read_vtt, [".vtt"]),
    "textgrid": Reader(annotations.is_textgrid, annotations.read_textgrid, [".textgrid"]),
    "elan": Reader(annotations.is_elan, annotations.read_elan, [".eaf"]),
    "srt": Reader(subtitles.is_srt, subtitles.read_srt, [".srt"]),
    "whisper-log": Reader(tables.is_log, tables.read_log),
    "tsv": Reader(tables.is_table, tables.read_table, [".tsv", ".csv"]),
    "ctm": Reader(tables.is_ctm, tables.read_ctm, [".ctm"]),
}

FORMATS = ("text", *sorted([*JSON_FORMATS, *TEXT_FORMATS]))

SUFFIXES = {".txt", ".json", ".jsonl"}.union(*(kind.suffixes for kind in TEXT_FORMATS.values()))

_UNSUPPORTED = re.compile(r"(?i)\s*(?:<\?xml|<!doctype|<html|<tt[ >]|\[Script Info\]|%PDF|\{\\rtf)")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_RECORDS_TRIED = 200  # a session may open with silence or with metadata


def read(path: str | PathLike[str], *, format: str | None = None) -> Transcript:
    """The transcript in a file. `format` is one of `FORMATS`, and overrides detection."""
    transcripts = read_all(path, format=format)
    if len(transcripts) > 1:
        raise InputError(f"{path}: holds {len(transcripts)} recordings. Use read_all for them.")
    return transcripts[0]


def read_all(path: str | PathLike[str], *, format: str | None = None) -> list[Transcript]:
    """A transcript for each recording in a file."""
    return read_bytes(read_file(path), source=str(path), format=format)


def read_bytes(data: bytes, *, source: str, format: str | None = None) -> list[Transcript]:
    """`read_all` for a file's content. `source` names it in the results and in errors."""
    name = format and format.lower()
    if name is not None and name not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Choose from {', '.join(FORMATS)}.")
    check_size(len(data), source)
    content = _content(data, source, may_be_json=name is None or name in JSON_FORMATS)
    try:
        found = _read(content, name, PurePath(source).suffix.lower())
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    transcripts = found if isinstance(found, list) else [found]
    return [replace(transcript, source=source) for transcript in transcripts]


def _content(data: bytes, source: str, *, may_be_json: bool) -> str | list[Any]:
    """The text, or the parsed JSON where that can be had without it."""
    if may_be_json:
        if values := records.parse_quickly(data):
            return values
        if has_split_characters(data):
            return data.decode("utf-8-sig", "surrogateescape")
    return decode(data, source)


def _read(content: str | list[Any], name: str | None, suffix: str) -> Transcript | list[Transcript]:
    if isinstance(content, list):
        return _read_json(content, name)
    text = re.sub("\r\r?\n|\r", "\n", content) if "\r" in content else content
    text = _TERMINAL_COLOUR.sub("", text).replace("\ufeff", "").rstrip("\x1a")
    if not text.strip() and suffix != ".json":
        return from_text("")
    if name in JSON_FORMATS or (name is None and records.looks_like_json(text)):
        return _read_json(text, name)
    name = name or _text_format(text, suffix)
    if name == "text":
        return from_text(text)
    if name is None:
        return _read_json(text, None)
    with expecting(name):
        return TEXT_FORMATS[name].read(text)


def _text_format(text: str, suffix: str) -> str | None:
    """The format's name, or None for JSON. A suffix keeps a broken file from passing as text."""
    for name, format in TEXT_FORMATS.items():
        if format.matches(text):
            return name
    if unsupported := _UNSUPPORTED.match(text):
        raise InputError(
            f"a file that starts with {unsupported[0].strip()!r} is not a supported transcript. "
            "Export it as SRT, WebVTT or plain text."
        )
    if suffix == ".conllu":
        raise InputError("CoNLL-U has its sentences already. Give it to evaluate or convert.")
    if suffix in (".json", ".jsonl"):
        return None
    return next((name for name, kind in TEXT_FORMATS.items() if suffix in kind.suffixes), "text")


def _read_json(content: str | list[Any], name: str | None) -> Transcript | list[Transcript]:
    with expecting("a recogniser's JSON"):
        found = records.as_records(records.parse(content) if isinstance(content, str) else content)
        tried = found[:_RECORDS_TRIED]
        matching = (name for name, kind in JSON_FORMATS.items() if any(map(kind.matches, tried)))
        name = name or next(matching, None)
    if name is None:
        keys = ", ".join(repr(key[:30]) for key in list(found[0])[:8]) or "none"
        raise InputError(
            f"JSON of an unknown shape (its keys: {keys}). Give a recogniser's own output, or "
            "a list of objects with text, start and end."
        )
    with expecting(f"{name} JSON"):
        return JSON_FORMATS[name].read(found)
