"""What readers yield, and how it is put in order and joined into a Transcript."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from . import characters as chars
from .times import Silence, pauses_between, repair_times, trim_silence
from .transcript import Break, TimeResolution, Transcript
from .whitespace import Spacing, read_spacing


class Piece(NamedTuple):
    """A cue, segment or run of text, with no times inside it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    breaks: int = Break.SEGMENT


class TimedWords(NamedTuple):
    """The timed words of one segment, as columns: a long file has too many for an object each.

    `separated` words are whole, so two Latin ones need a space; others carry their own spaces.
    `speakers` is word-level diarisation, and `speaker` stands for the segment as a whole.
    """

    texts: Sequence[str]
    starts: Sequence[Any]
    ends: Sequence[Any]
    speakers: Sequence[Any] | None = None
    speaker: Any = None
    separated: bool = False
    breaks: int = Break.SEGMENT


class _Columns:
    """All the parts of a recording, a row per piece or word."""

    def __init__(self, parts: Iterable[Piece | TimedWords]) -> None:
        self.texts: list[str] = []
        self.starts: list[Any] = []
        self.ends: list[Any] = []
        self.speakers: list[Any] = []
        self.is_word = bytearray()
        self.segment_rows: list[int] = []
        self.diarised = False
        for part in parts:
            row = len(self.texts)
            if isinstance(part, TimedWords):
                self._add_words(part)
            elif not isinstance(part.text, str):
                raise TypeError(f"the text that starts at {part.start} is {part.text!r:.40}")
            else:
                self.texts.append(part.text)
                self.starts.append(part.start)
                self.ends.append(part.end)
                self.speakers.append(part.speaker)
                self.is_word.append(False)
            if part.breaks & Break.SEGMENT.value and row < len(self.texts):
                self.segment_rows.append(row)

    def _add_words(self, words: TimedWords) -> None:
        # A line break keeps Latin words apart and, being layout, is no evidence.
        self.texts += ["\n" + text for text in words.texts] if words.separated else words.texts
        self.starts += words.starts
        self.ends += words.ends
        self.is_word += b"\1" * len(words.texts)
        named = [speaker for speaker in words.speakers or () if speaker is not None]
        if not named:
            self.speakers += [words.speaker] * len(words.texts)
            return
        self.diarised = True
        current = named[0]
        for speaker in words.speakers or ():
            current = current if speaker is None else speaker
            self.speakers.append(current)


def join(
    parts: Iterable[Piece | TimedWords],
    *,
    silence: Silence = Silence.BETWEEN,
    per_second: float = 1,
    lines_are_evidence: bool = False,
    recording: str | None = None,
) -> Transcript:
    """Join pieces: clean their white space, repair their times and find their pauses.

    Times are in units of which there are `per_second` to a second.
    """
    columns = _Columns(parts)
    starts, ends = (_seconds(times) / per_second for times in (columns.starts, columns.ends))
    is_word = np.frombuffer(columns.is_word, dtype=bool)
    spacing, owners = _place_characters(columns, is_word)

    # Rows with no visible character drop out here, and their time becomes silence.
    opens_row = np.diff(owners, prepend=-1) > 0
    firsts = np.flatnonzero(opens_row)
    rows = owners[firsts]
    starts, ends, is_word = starts[rows], ends[rows], is_word[rows]
    names, voices = _number_speakers(columns.speakers)
    voices = voices[rows]
    repair_times(starts, ends, voices)
    morae = np.add.reduceat(chars.MORAE.take(spacing.kinds), firsts)
    trim_silence(starts, ends, np.where(is_word, morae, np.nan), silence)
    if silence is Silence.ONSETS_ONLY:  # an estimated end may pass a start further on
        repair_times(starts, ends, voices)

    breaks = spacing.breaks if lines_are_evidence else spacing.breaks & Break.SPACE.value
    segments = np.searchsorted(columns.segment_rows, rows, side="right")
    breaks[firsts[1:][np.diff(segments) > 0]] = Break.SEGMENT

    # A row with a break inside becomes several pieces, of which only the outer edges are timed.
    cuts = np.flatnonzero(opens_row | (breaks > 0))
    opens = opens_row[cuts]
    row_of = np.cumsum(opens) - 1
    piece_starts = np.where(opens, starts[row_of], np.nan)
    piece_ends = np.where(np.roll(opens, -1), ends[row_of], np.nan)
    text, offsets = spacing.write()
    return Transcript(
        text=text,
        offsets=np.append(offsets[cuts], len(text)),
        starts=piece_starts,
        ends=piece_ends,
        pauses=pauses_between(piece_starts, piece_ends),
        breaks=breaks[cuts],
        speakers=tuple(names[voices[row_of]].tolist()),
        exact_speakers=not columns.diarised,
        timing=_timing(~(np.isnan(starts) & np.isnan(ends)), is_word),
        recording=recording,
    )


def _seconds(times: list[Any]) -> np.ndarray:
    return np.fromiter(times, dtype=np.float64, count=len(times))


def _place_characters(columns: _Columns, is_word: np.ndarray) -> tuple[Spacing, np.ndarray]:
    """The visible characters, and the row that each belongs to."""
    texts = columns.texts
    for row in columns.segment_rows:
        texts[row] = "\n" + texts[row]
    spacing = read_spacing("".join(texts))
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    owners = np.repeat(np.arange(len(texts)), lengths)[spacing.positions]
    # A closing mark takes no time to say and belongs to the word before, wherever it was put.
    closing = (spacing.kinds == chars.CLOSING) | (spacing.kinds == chars.LATIN_CLOSING)
    closing &= is_word[owners]
    closing[:1] = False
    spacing.breaks[closing] = 0
    return spacing, np.maximum.accumulate(np.where(closing, 0, owners))


def _number_speakers(speakers: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct names, and each row's index into them."""
    if not speakers or speakers.count(None) == len(speakers):
        return np.array([None]), np.zeros(len(speakers), dtype=np.int64)
    numbers: dict[str | None, int] = {}
    number_of = {
        label: numbers.setdefault(_name(label), len(numbers)) for label in dict.fromkeys(speakers)
    }
    voices = np.fromiter(map(number_of.__getitem__, speakers), np.int64, count=len(speakers))
    return np.array(list(numbers), dtype=object), voices


def _name(label: Any) -> str | None:
    if label is None or label != label:  # tables mark a missing label with NaN
        return None
    return " ".join(chars.INVISIBLE_RUN.sub("", str(label)).split()) or None


def _timing(timed: np.ndarray, is_word: np.ndarray) -> TimeResolution:
    if (timed & is_word).any():
        return "words"
    return "segments" if timed.any() else "none"


# Shorter silences stay inside an utterance, so that two people talking at once are not shuffled.
_UTTERANCE_GAP = 0.5


def utterances(words: TimedWords, speaker: object) -> Iterator[TimedWords]:
    """Cut one channel's words, timed in seconds, at its longer silences."""
    starts, ends = words.starts, words.ends
    cuts = [
        index
        for index in range(1, len(starts))
        if None not in (starts[index], ends[index - 1])
        and float(starts[index]) - float(ends[index - 1]) >= _UTTERANCE_GAP
    ]
    for first, stop in pairwise([0, *cuts, len(starts)]):
        run = slice(first, stop)
        yield TimedWords(words.texts[run], starts[run], ends[run], None, speaker, True, breaks=0)


def in_time_order(parts: Iterable[Piece | TimedWords]) -> list[Piece | TimedWords]:
    """Sort by start. An untimed part stays behind the one that it followed."""
    keyed, time = [], 0.0
    for part in parts:
        starts = part.starts if isinstance(part, TimedWords) else [part.start]
        time = next((float(start) for start in starts if start is not None), time)
        keyed.append((time, part))
    return [part for _, part in sorted(keyed, key=lambda pair: pair[0])]
