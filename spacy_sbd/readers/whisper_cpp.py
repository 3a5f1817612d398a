"""whisper.cpp's JSON, whose tokens may end in the middle of a character."""

import codecs
import re
from collections.abc import Sequence

from ..transcript.assembly import Draft, Piece, TimedWords
from ..transcript.times import Silence
from ..transcript.transcript import Break
from ..transcript.word_alignment import timed_by
from .json_fields import Json, find
from .producers import are_words

_CONTROL_TOKEN = re.compile(r"\[_[A-Z]+_?\w{0,8}\]|\ufffd")
_ASCII = bytes(range(128))


def has_split_characters(data: bytes) -> bool:
    """Whether this is whisper.cpp's JSON: UTF-8 except where a token ends inside a character."""
    if b'"transcription"' not in data:
        return False
    rest = data.translate(None, _ASCII)
    return 2 * len(rest.decode("utf-8", "ignore").encode()) > len(rest)


def is_whisper_cpp(record: Json) -> bool:
    return isinstance(record.get("transcription"), list)


def read_whisper_cpp(records: Sequence[Json]) -> list[Draft]:
    segments = [segment for record in records for segment in record["transcription"]]
    whole = _whole_characters(segments)
    tokens = _whole_characters(find(segments, "*.tokens.*"))
    parts: list[Piece | TimedWords] = []
    taken, flags = 0, Break.SEGMENT
    for segment, piece in zip(segments, whole, strict=True):
        within = tokens[taken : (taken := taken + len(segment.get("tokens") or ()))]
        parts.append(timed_by(piece, _as_words(within))._replace(breaks=flags.value))
        flags = Break.SEGMENT | (Break.TURN if segment.get("speaker_turn_next") else 0)
    if are_words([piece.text for piece in whole]):  # --max-len 1
        parts = [_as_words(whole)]
    exact = all(piece.speaker is None for piece in whole)
    return [Draft(parts, 1000, Silence.IN_NEXT_TOKEN, exact, spoken_order=True)]


def _as_words(pieces: list[Piece]) -> TimedWords:
    return TimedWords.of([piece for piece in pieces if piece.text], separated=False)


def _whole_characters(items: Sequence[Json]) -> list[Piece]:
    """A character whose bytes straddle two items goes to the later, which then starts earlier."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    pieces, waiting_since = [], None
    for item in items:
        times = item.get("offsets") or {}
        start = times.get("from") if waiting_since is None else waiting_since
        text = decoder.decode(_CONTROL_TOKEN.sub("", item["text"]).encode(errors="surrogateescape"))
        waiting_since = start if decoder.getstate()[0] and not text else None
        speaker = item.get("speaker")
        pieces.append(Piece(text, start, times.get("to"), None if speaker == "?" else speaker))
    return pieces
