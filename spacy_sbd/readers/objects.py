"""Transcripts from Python objects."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import InputError, warn
from ..transcript.assembly import Draft
from ..transcript.plain_text import from_text
from ..transcript.recordings import assemble, guess_unit, restarts
from ..transcript.times import Silence
from ..transcript.transcript import Transcript
from .json_fields import Fields, Json, Table
from .parsing import expecting
from .producers import WHISPER, WHISPERX, are_words

__all__ = ["as_transcript", "from_segments", "from_text", "from_words", "is_segment"]

_WORDS = "words, each (text, start, end) or with those fields"
_TUPLE_FIELDS = ("text", "start", "end", "speaker")
_FIELDS = (*_TUPLE_FIELDS, "word", "words", "probability", "score", "seek", "duration")


def from_words(words: Iterable[Any]) -> Transcript:
    """From `(text, start, end[, speaker])` tuples, or dicts or objects with such fields.

    The text may be called `word`. Times are seconds or None, and are taken as they are, except
    that words from Whisper (with a `probability`) or WhisperX (a `score`) have their pauses
    recovered, and words with no ends at all last until the next or as long as they take to say.
    """
    items = list(words)
    with expecting(_WORDS):
        return read_words([_fields(item) for item in items])[0].join()


def read_word(item: Any) -> tuple[Json, str, float | None, float | None]:
    """One of the words that `from_words` takes: its fields, text, start and end."""
    with expecting(_WORDS):
        fields = _fields(item)
        text = fields["word"] if "word" in fields else fields["text"]
        if not isinstance(text, str):
            raise TypeError(f"the text is {text!r:.40}")
        start, end = (None if fields.get(k) is None else float(fields[k]) for k in ("start", "end"))
        return fields, text, start, end


def is_word(record: Json) -> bool:
    return "word" in record


def read_words(rows: Sequence[Json]) -> list[Draft]:
    table = Table(rows)
    words = Fields("word|text").read(table)
    if None in words.texts:
        raise KeyError("text")
    silence = Silence.BETWEEN
    if "probability" in table.keys:
        silence = Silence.IN_NEXT_TOKEN
    elif "score" in table.keys:
        silence = Silence.IN_PREVIOUS_WORD
    elif all(end is None for end in words.ends):
        silence = Silence.ONSETS_ONLY
    fragments = (
        silence is Silence.IN_NEXT_TOKEN
        or all(len(text) <= 1 for text in words.texts)
        or any(text != text.strip() for text in words.texts)
    )
    return [Draft([words._replace(separated=not fragments)], None, silence)]


def has_own_space(word: Any) -> bool:
    """Whether a word carries a space, which shows that its neighbours need none added."""
    text = read_word(word)[1]
    return text != text.strip()


def from_segments(segments: Iterable[Any]) -> Transcript:
    """From faster-whisper's `Segment` objects, or dicts or tuples with the same fields."""
    items = list(segments)  # a recogniser's own errors, raised as it runs, pass through
    with expecting("segments, each with text, start and end"):
        rows = [_fields(item) for item in items]
        return _from_result({"segments": rows})


def as_transcript(given: Any) -> Transcript:
    """Accept a Transcript, a string, a Whisper result, or an iterable of words or segments."""
    if isinstance(given, Transcript):
        return given
    if isinstance(given, str):
        return from_text(given)
    if isinstance(given, Mapping):
        with expecting("a Whisper result, with 'segments' or 'text'"):
            return _from_result(given)
    if isinstance(given, bytes | bytearray) or not isinstance(given, Iterable):
        raise InputError(
            f"Expected text, a Transcript, a Whisper result, words or segments, but got "
            f"{type(given).__name__}. For a file, call spacy_sbd.read(path) first."
        )
    items = list(given)
    with expecting("words or segments, each (text, start, end) or with those fields"):
        rows = [_fields(item) for item in items]
        return from_words(rows) if _hold_words(rows) else from_segments(rows)


def is_segment(item: Any) -> bool:
    """Whether it has a field that only a recogniser's segment has."""
    names = ("words", "seek")
    return any(name in item if isinstance(item, Mapping) else hasattr(item, name) for name in names)


def _from_result(result: Mapping[str, Any]) -> Transcript:
    if not WHISPER.matches(result):
        raise KeyError("segments")
    drafts = (WHISPERX if WHISPERX.matches(result) else WHISPER).read([result])
    if restarts(drafts[0].parts):
        warn("the clock starts again, and later times are lost. Pass each recording by itself.")
        return drafts[0]._replace(per_second=guess_unit(drafts)).join()
    return assemble(drafts)[0]


def _hold_words(rows: list[Mapping[str, Any]]) -> bool:
    if not rows or "word" in rows[0]:
        return True
    if is_segment(rows[0]):
        return False
    texts = [row["text"] for row in rows]
    return are_words(texts) or sum(map(len, texts)) <= 4 * len(texts)


def _fields(item: Any) -> Mapping[str, Any]:
    """A word or segment of any type as a mapping, its words included."""
    if isinstance(item, Mapping):
        fields = dict(item)
    elif hasattr(item, "text") or hasattr(item, "word"):
        fields = {name: getattr(item, name) for name in _FIELDS if hasattr(item, name)}
    elif isinstance(item, tuple | list) and 1 <= len(item) <= 4 and isinstance(item[0], str):
        fields = dict(zip(_TUPLE_FIELDS, item, strict=False))
    else:
        raise TypeError(f"found {item!r:.60}")
    if fields.get("words"):
        fields["words"] = [_fields(word) for word in fields["words"]]
    return fields
