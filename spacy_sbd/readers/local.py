"""JSON from recognisers that run on the user's machine: whisper.cpp, Vosk and ReazonSpeech."""

import codecs
import re
from collections.abc import Iterator, Sequence

from ..transcript.assembly import Piece, TimedWords, join
from ..transcript.times import Silence
from ..transcript.transcript import Transcript
from ..transcript.word_alignment import Json, timed_by, words_of
from .whisper import are_words, read_segments

_CONTROL_TOKEN = re.compile(r"\[_[A-Z]+_?\w{0,8}\]|<\|[^|]{1,20}\|>|\ufffd")
_ASCII = bytes(range(128))


def has_split_characters(data: bytes) -> bool:
    """Whether this is whisper.cpp's JSON: UTF-8 except where a token ends inside a character."""
    if b'"transcription"' not in data:
        return False
    rest = data.translate(None, _ASCII)
    return 2 * len(rest.decode("utf-8", "ignore").encode()) > len(rest)


def is_whisper_cpp(record: Json) -> bool:
    return isinstance(record.get("transcription"), list)


def read_whisper_cpp(records: Sequence[Json]) -> Transcript:
    segments = [segment for record in records for segment in record["transcription"]]
    whole = _whole_characters(segments)
    tokens = _whole_characters([token for s in segments for token in s.get("tokens") or ()])
    parts: list[Piece | TimedWords] = []
    taken = 0
    for segment, piece in zip(segments, whole, strict=True):
        within = tokens[taken : (taken := taken + len(segment.get("tokens") or ()))]
        words = [word._asdict() for word in within if word.text]
        parts.append(timed_by(piece, words_of(words, "text")) if piece.text else piece)
    if are_words([piece.text for piece in whole]):  # --max-len 1
        parts = [words_of([piece._asdict() for piece in whole], "text", speaker="speaker")]
    return join(parts, silence=Silence.IN_NEXT_TOKEN, per_second=1000)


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


def is_vosk(record: Json) -> bool:
    if list(record) == ["text"] and isinstance(record["text"], str):
        return are_words(record["text"].split())
    keys = ("result", "alternatives", "monologues")
    return "partial" in record or any(isinstance(record.get(key), list) for key in keys)


def read_vosk(records: Sequence[Json]) -> Transcript:
    return join(words for record in records for words in _vosk_utterances(record))


def _vosk_utterances(record: Json) -> Iterator[TimedWords]:
    if "monologues" in record:  # vosk-transcriber, whose speaker is a placeholder
        for monologue in record["monologues"]:
            yield _without_unknown(words_of(monologue["terms"], "text", separated=True))
    elif "partial" not in record:
        best = record["alternatives"][0] if "alternatives" in record else record
        items = best.get("result") or [{"word": word} for word in best["text"].split()]
        yield _without_unknown(words_of(items, separated=True))


def _without_unknown(words: TimedWords) -> TimedWords:
    return words._replace(texts=["" if text == "[unk]" else text for text in words.texts])


def is_reazonspeech(record: Json) -> bool:
    first = (record.get("segments") or [record])[0]
    return "subwords" in record or "start_seconds" in first


def read_reazonspeech(records: Sequence[Json]) -> Transcript:
    return read_segments([_as_whisper(record) for record in records], Silence.ONSETS_ONLY)


def _as_whisper(record: Json) -> Json:
    return {
        "text": record["text"],
        "start": record.get("start_seconds"),
        "end": record.get("end_seconds"),
        "segments": [_as_whisper({**s, "segments": None}) for s in record.get("segments") or ()],
        "words": [
            {"word": subword["token"].replace("▁", " "), "start": subword["seconds"]}
            for subword in record.get("subwords") or ()
        ],
    }
