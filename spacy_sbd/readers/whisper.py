"""The Whisper family: every result that is a list of segments, with or without words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..transcript.assembly import Piece, TimedWords, join
from ..transcript.times import Silence
from ..transcript.transcript import Transcript
from ..transcript.word_alignment import Json, timed_by, words_of
from .caption_markup import without_sounds

_SLOWEST_CHARACTER = 15


def read_whisper(results: Sequence[Json]) -> Transcript:
    """openai-whisper, faster-whisper, whisper-timestamped, stable-ts and the OpenAI API."""
    return read_segments(results, Silence.IN_NEXT_TOKEN)


def read_whisperx(results: Sequence[Json]) -> Transcript:
    """WhisperX, whose aligner stretches the last character before a silence."""
    return read_segments(results, Silence.IN_PREVIOUS_WORD)


def read_segments(results: Sequence[Json], silence: Silence) -> Transcript:
    parts = [part for result in results for part in _parts(result)]
    transcript = join(parts, silence=silence)
    # Other services write the same keys in milliseconds.
    times = np.append(transcript.starts, transcript.ends)
    known = times[~np.isnan(times)]
    if (
        len(known)
        and not (known % 1).any()
        and np.ptp(known) > _SLOWEST_CHARACTER * len(transcript.text)
    ):
        transcript = join(parts, silence=silence, per_second=1000)
    return replace(transcript, exact_speakers=not transcript.has_speakers)


def is_whisper(result: Json) -> bool:
    listed = result.get("segments", result.get("entries"))
    return isinstance(listed, list) or isinstance(result.get("text"), str)


def is_whisperx(result: Json) -> bool:
    if "word_segments" in result:
        return True
    segments = _segments(result) if is_whisper(result) else ()
    words = (word for segment in segments for word in segment.get("words") or ())
    return "score" in next((word for word in words if word.get("start") is not None), ())


def _segments(result: Json) -> Sequence[Json]:
    """A result's segments. An object that has none is itself a segment."""
    if result.get("entries"):  # YouTube's captions
        return [{**entry, "end": entry["start"] + entry["duration"]} for entry in result["entries"]]
    if result.get("chunks"):  # a Transformers pipeline
        return [
            dict(zip(("start", "end"), chunk["timestamp"], strict=True), text=chunk["text"])
            for chunk in result["chunks"]
        ]
    if result.get("segments") is None or (not result["segments"] and result.get("text")):
        return [result]
    return result["segments"]


def _parts(result: Json) -> Iterator[Piece | TimedWords]:
    segments = _segments(result)
    if result.get("words") and result.get("segments"):
        segments = _share_out(result["words"], segments)
    elif result.get("chunks") and are_words([segment["text"] for segment in segments]):
        yield words_of(segments, "text")
        return
    for segment in segments:
        words = segment.get("words")
        text = segment.get("text") or "" if words else segment["text"]
        piece = Piece(
            without_sounds(text), segment.get("start"), segment.get("end"), segment.get("speaker")
        )
        if not words:
            yield piece
            continue
        first, last = words[0], words[-1]
        diarised = "speaker" in segment or "speaker" in first or "speaker" in last
        key = "word" if "word" in first else "text"
        yield timed_by(piece, words_of(words, key, speaker="speaker" if diarised else None))


def _share_out(words: Sequence[Json], segments: Sequence[Json]) -> list[Json]:
    """The OpenAI API lists words apart from segments; their times say which belong together."""
    shared: list[Json] = []
    taken = 0
    for segment, following in zip(segments, [*segments[1:], None], strict=True):
        first = taken
        while taken < len(words) and (following is None or _before(words[taken], following)):
            taken += 1
        shared.append({**segment, "words": words[first:taken]})
    return shared


def _before(word: Json, segment: Json) -> bool:
    start = word.get("start") or 0
    return (start + (word.get("end") or start)) / 2 < segment["start"]


def are_words(texts: Sequence[str]) -> bool:
    """Whether a producer was asked for a segment per token: they are then very short."""
    return len(texts) >= 4 and sum(len(text.strip()) for text in texts) <= 2.5 * len(texts)
