"""The table of formats: each one's name, how it is recognised, and its reader."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from . import annotations, cloud, jsonl, offline, subtitles, tables, whisper
from .objects import from_words
from .transcript import Transcript
from .words import Json


class Format(NamedTuple):
    """`matches` and `read` take the text; for JSON, one top-level object and all of them."""

    matches: Callable[[Any], bool]
    read: Callable[[Any], Transcript | list[Transcript]]
    suffixes: Sequence[str] = ()


def _is_word(record: Json) -> bool:
    return "word" in record


# The first match wins, so the particular come before the general.
JSON_FORMATS = {
    "jsonl": Format(jsonl.is_jsonl, jsonl.read_jsonl),
    "whisper-cpp": Format(offline.is_whisper_cpp, offline.read_whisper_cpp),
    "vosk": Format(offline.is_vosk, offline.read_vosk),
    "amivoice": Format(cloud.is_amivoice, cloud.read_amivoice),
    "google": Format(cloud.is_google, cloud.read_google),
    "aws": Format(cloud.is_aws, cloud.read_aws),
    "azure": Format(cloud.is_azure, cloud.read_azure),
    "deepgram": Format(cloud.is_deepgram, cloud.read_deepgram),
    "reazonspeech": Format(offline.is_reazonspeech, offline.read_reazonspeech),
    "json3": Format(subtitles.is_json3, subtitles.read_json3),
    "whisperx": Format(whisper.is_whisperx, whisper.read_whisperx),
    "whisper": Format(whisper.is_whisper, whisper.read_whisper),
    "words": Format(_is_word, from_words),
}
TEXT_FORMATS = {
    "vtt": Format(subtitles.is_vtt, subtitles.read_vtt, [".vtt"]),
    "textgrid": Format(annotations.is_textgrid, annotations.read_textgrid, [".textgrid"]),
    "elan": Format(annotations.is_elan, annotations.read_elan, [".eaf"]),
    "srt": Format(subtitles.is_srt, subtitles.read_srt, [".srt"]),
    "whisper-log": Format(tables.is_log, tables.read_log),
    "tsv": Format(tables.is_table, tables.read_table, [".tsv", ".csv"]),
    "ctm": Format(tables.is_ctm, tables.read_ctm, [".ctm"]),
}
