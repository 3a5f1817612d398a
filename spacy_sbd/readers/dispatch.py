"""Reads a file in any supported format: the table of readers, and the choice among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import PurePath
from typing import Any, NamedTuple

from ..errors import InputError, naming, require_choice, warn
from ..files import check_size, decode, read_file
from ..transcript.assembly import Draft, Piece
from ..transcript.characters import has_japanese
from ..transcript.plain_text import from_text
from ..transcript.recordings import TIME_UNITS, assemble
from ..transcript.speaker_labels import MAY_OPEN, read_labels
from ..transcript.transcript import Transcript
from . import annotation_tiers as tiered
from . import objects, parsing, sentences, subtitles, tables, timed_text, whisper_cpp
from .json_fields import Json
from .parsing import expecting
from .producers import PRODUCERS


class Reader(NamedTuple):
    """One format. `matches` and `read` take the text; for JSON, one record and all of them.

    `read` returns a `Draft` for each recording, or finished Transcripts if they need no repair.
    """

    matches: Callable[[Any], bool]
    read: Callable[..., Sequence[Draft | Transcript]]
    suffixes: Sequence[str] = ()
    has_tiers: bool = False  # `read` then takes their names too


def _is_document(record: Json) -> bool:
    return isinstance(record.get("transcript"), str)


def _read_documents(records: Sequence[Json]) -> Sequence[Draft | Transcript]:
    """JSON that wraps a whole text, or else a list of segments whose text has that name."""
    if len(records) > 1 or "start" in records[0]:
        return PRODUCERS["whisper"].read(records)
    return _read_text(records[0]["transcript"], None, "", None)


# The first match wins, so the particular come before the general.
JSON_FORMATS = {
    "jsonl": Reader(sentences.is_jsonl, sentences.read_jsonl),
    "whisper-cpp": Reader(whisper_cpp.is_whisper_cpp, whisper_cpp.read_whisper_cpp),
    "json3": Reader(subtitles.is_json3, subtitles.read_json3),
    "youtube-transcript-api": Reader(subtitles.is_snippets, subtitles.read_snippets),
    **{name: Reader(producer.matches, producer.read) for name, producer in PRODUCERS.items()},
    "words": Reader(objects.is_word, objects.read_words),
    "document": Reader(_is_document, _read_documents),
}
TEXT_FORMATS = {
    "vtt": Reader(subtitles.is_vtt, subtitles.read_vtt, [".vtt"]),
    "textgrid": Reader(tiered.is_textgrid, tiered.read_textgrid, [".textgrid"], True),
    "elan": Reader(tiered.is_elan, tiered.read_elan, [".eaf"], True),
    "srt": Reader(subtitles.is_srt, subtitles.read_srt, [".srt"]),
    "tsv": Reader(tables.is_table, tables.read_table, [".tsv", ".csv"]),
    "ctm": Reader(tables.is_ctm, tables.read_ctm, [".ctm"]),
    "timed-text": Reader(timed_text.is_timed_text, timed_text.read_timed_text, [".sbv", ".lrc"]),
}
TEXT_FORMATS["whisper-log"] = TEXT_FORMATS["timed-text"]._replace(matches=lambda _: False)

FORMATS = ("text", *sorted([*JSON_FORMATS, *TEXT_FORMATS]))

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".json3")
SUFFIXES = {".txt", ".log", *_JSON_SUFFIXES}.union(*(r.suffixes for r in TEXT_FORMATS.values()))

_UNSUPPORTED = re.compile(r"(?i)\s*(?:<\?xml|<!doctype|<html|<tt[ >]|\[Script Info\]|%PDF|\{\\rtf)")
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Terminal colours, recognisers' tags, and the byte order marks of files that were joined.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]{0,20}[mK]|<\|\w{1,20}\|>|\[BLANK_AUDIO\]|\ufeff")
_RECORDS_TRIED = 50  # a session may open with silence or with metadata


def read(path: str | PathLike[str], **options: Any) -> Transcript:
    """The transcript in a file. The options are those of `read_all`."""
    transcripts = read_all(path, **options)
    if len(transcripts) > 1:
        raise InputError(f"{path}: holds {len(transcripts)} recordings. Use read_all for them.")
    return transcripts[0]


def read_all(path: str | PathLike[str], **options: Any) -> list[Transcript]:
    """A transcript for each recording in a file. Each option overrides what the file suggests.

    Args:
        format: One of `FORMATS`.
        encoding: A Python codec's name, such as "euc_jp".
        time_unit: "s", "cs", "ms" or "us", for times whose unit the format does not fix.
        tiers: The names of the TextGrid or ELAN tiers that hold speech.
    """
    return read_bytes(read_file(path), source=str(path), **options)


def read_bytes(
    data: bytes,
    *,
    source: str,
    format: str | None = None,
    encoding: str | None = None,
    time_unit: str | None = None,
    tiers: Sequence[str] | None = None,
) -> list[Transcript]:
    """`read_all` for a file's content. `source` names it in the results and in messages."""
    name, suffix = format and format.lower(), PurePath(source).suffix.lower()
    if name is not None and name not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Choose from {', '.join(FORMATS)}.")
    require_choice("read", TIME_UNITS, time_unit=time_unit or "s")
    check_size(len(data), source)
    if data.startswith(_OFFICE_FILES):
        raise InputError(
            f"{source}: a Word, Excel or zip file cannot be read. Download the transcript as "
            ".vtt, or save it as plain text (.txt) or CSV."
        )
    content = _content(data, source, name, encoding)
    with naming(source):
        if isinstance(content, list) or _is_json(content, name, suffix):
            transcripts = _read_json(content, name, time_unit)
        else:
            tiers = [tiers] if isinstance(tiers, str) else tiers
            with expecting(name or "a transcript"):
                transcripts = _finish(_read_text(content, name, suffix, tiers), time_unit)
            if not any(each.text for each in transcripts) and has_japanese(content):
                warn("has only labels or notes of sounds. --from text keeps every line.")
    return [replace(transcript, source=source) for transcript in transcripts]


def _content(data: bytes, source: str, name: str | None, encoding: str | None) -> str | list[Any]:
    """The text, or the parsed JSON where that can be had without it."""
    if not encoding and (name is None or name in JSON_FORMATS):
        if values := parsing.parse_quickly(data):
            return values
        if whisper_cpp.has_split_characters(data):
            return data.decode("utf-8-sig", "surrogateescape")
    return _NOT_TEXT.sub("", decode(data, source, encoding)).rstrip("\x1a")


def _finish(found: Sequence[Any], time_unit: str | None) -> list[Transcript]:
    return list(found) if found and isinstance(found[0], Transcript) else assemble(found, time_unit)


def _is_json(text: str, name: str | None, suffix: str) -> bool:
    if not text.strip():
        return suffix == ".json"
    if name is not None:
        return name in JSON_FORMATS
    if parsing.looks_like_json(text):
        return True
    return suffix in _JSON_SUFFIXES and not any(r.matches(text) for r in TEXT_FORMATS.values())


def _read_text(
    text: str, name: str | None, suffix: str, tiers: Sequence[str] | None
) -> Sequence[Draft | Transcript]:
    if name == "text" or not text.strip():
        return [from_text(text)]
    name = name or _text_format(text, suffix)
    if name is None:
        return timed_text.read_plain(text)
    reader = TEXT_FORMATS[name]
    with expecting(name):
        return reader.read(text, tiers) if reader.has_tiers else reader.read(text)


def _text_format(text: str, suffix: str) -> str | None:
    """The format's name, or None for plain text. A suffix keeps a broken file from being that."""
    named = next((name for name, kind in TEXT_FORMATS.items() if suffix in kind.suffixes), None)
    if unsupported := not tiered.is_elan(text) and _UNSUPPORTED.match(text):
        raise InputError(
            f"a file that starts with {unsupported[0].strip()!r} is not a supported transcript. "
            "Export it as SRT, WebVTT or plain text."
        )
    if suffix == ".conllu":
        raise InputError("CoNLL-U has its sentences already. Give it to evaluate or convert.")
    found = next((name for name, kind in TEXT_FORMATS.items() if kind.matches(text)), named)
    return named if found == "timed-text" and named in ("srt", "vtt") else found


def json_format(records: Sequence[Json]) -> str | None:
    """The name of the first format that any of the opening records fits."""
    tried = records[:_RECORDS_TRIED]
    return next(
        (name for name, kind in JSON_FORMATS.items() if any(map(kind.matches, tried))), None
    )


def _read_json(content: str | list[Any], name: str | None, unit: str | None) -> list[Transcript]:
    with expecting("a recogniser's JSON"):
        records = parsing.as_records(
            parsing.parse(content) if isinstance(content, str) else content
        )
        name = name or json_format(records)
    keys = ", ".join(repr(key[:30]) for key in list(records[0])[:8]) or "none"
    advice = "Give a recogniser's own output, or a list of objects with text, start and end."
    if name is None:
        raise InputError(f"JSON of an unknown shape (its keys: {keys}). {advice}")
    with expecting(f"{name} JSON"):
        found = JSON_FORMATS[name].read(records)
        transcripts = _finish(list(map(_with_labels, found)) if name == "whisper" else found, unit)
        if any(each.text for each in transcripts):
            parsing.warn_of_unused_fields(records, transcripts)
        elif has_japanese(str(records)):
            raise InputError(f"read as {name} JSON, it has text but no final speech. {advice}")
    return transcripts


def _with_labels(draft: Any) -> Draft:
    """A list of segments with no field for speakers may have them in its text, as cues do."""
    cues = [part for part in draft.parts if isinstance(part, Piece) and part.speaker is None]
    if len(cues) < len(draft.parts) or not any(MAY_OPEN.match(cue.text.strip()) for cue in cues):
        return draft
    return read_labels(cues)._replace(per_second=draft.per_second, spoken_order=draft.spoken_order)
