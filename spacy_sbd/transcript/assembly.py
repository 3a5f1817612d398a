"""The pieces that readers find, and how they are joined into a Transcript."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import characters as chars
from .times import LATEST_TIME, Silence, pauses_between, repair_times, trim_silence
from .transcript import Break, Transcript
from .whitespace import WORD_GAP, Spacing, read_spacing

# Terminal colours, recognisers' tags such as <|ja|>, and captions' notes of sounds.
_NOT_SPEECH = re.compile(
    r"\x1b\[[\d;]{0,20}[mK]|<\|[^|]{1,20}\|>|[\[［] ?(?:音楽|拍手|笑い?|歓声|咳払い|咳|鼻息"
    r"|ため息|叫び声|息をのむ音|(?i:music|applause|laughter|blank_audio|silence|noise)) ?[\]］]"
)


class Piece(NamedTuple):
    """A cue, segment or run of text, with no times inside it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    breaks: int = Break.SEGMENT.value

    def cut(self, parts: Iterable[tuple[str, str | None, int]]) -> list["Piece"]:
        """A piece for each (text, speaker, breaks). Only the outer edges have times, this one's."""
        rows = list(parts)
        starts, ends = [self.start, *[None] * len(rows)], [*[None] * (len(rows) - 1), self.end]
        return [
            Piece(text, starts[n], ends[n], who, flags) for n, (text, who, flags) in enumerate(rows)
        ]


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
    breaks: int = Break.SEGMENT.value

    @classmethod
    def of(cls, words: Sequence[Piece], *, separated: bool = True) -> "TimedWords":
        """From a piece for each word."""
        texts, starts, ends, speakers, _ = zip(*words, strict=True) if words else [()] * 5
        return cls(texts, starts, ends, speakers, separated=separated)

    def between(self, first: int, stop: int) -> "TimedWords":
        """The words from index `first` up to `stop`."""
        run = slice(first, stop)
        speakers = self.speakers and self.speakers[run]
        return TimedWords(self.texts[run], self.starts[run], self.ends[run], speakers, *self[4:])


Part = TypeVar("Part", bound=Piece | TimedWords)


class _Columns:
    """All the parts of a recording, a row per piece or word."""

    def __init__(self, parts: Iterable[Piece | TimedWords]) -> None:
        self.texts: list[str] = []
        self.starts: list[Any] = []
        self.ends: list[Any] = []
        self.speakers: list[Any] = []
        self.is_word = bytearray()
        self.segment_rows: list[int] = []
        self.turn_rows: list[int] = []
        self.diarised = False
        segment, turn = Break.SEGMENT.value, Break.TURN.value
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
            if part.breaks & segment and row < len(self.texts):
                self.segment_rows.append(row)
            if part.breaks & turn:
                self.turn_rows.append(row)

    def _add_words(self, words: TimedWords) -> None:
        self.texts += [WORD_GAP + text for text in words.texts] if words.separated else words.texts
        self.starts += words.starts
        self.ends += words.ends
        self.is_word += b"\1" * len(words.texts)
        current = next((name for name in words.speakers or () if name is not None), None)
        if current is None:
            self.speakers += [words.speaker] * len(words.texts)
        else:  # a word with no speaker goes on with the one before
            self.diarised = True
            self.speakers += [current := current if s is None else s for s in words.speakers or ()]


class Draft(NamedTuple):
    """One recording as a reader finds it.

    Attributes:
        per_second: Units of time in a second, or None if the format does not say.
        silence: Where the producer hides the silence between words.
        exact_speakers: False for a diariser's speakers. Speakers of single words never are exact.
        keep_spaces: Keep the spaces between phrases, as subtitles use them for punctuation.
        spoken_order: Whether the text is surely in the order of speech, whatever its times say.
        plain_text: Line breaks are evidence and not mere layout, and no tag is taken out.
    """

    parts: Sequence[Piece | TimedWords]
    per_second: float | None = 1
    silence: Silence = Silence.BETWEEN
    exact_speakers: bool = True
    keep_spaces: bool = False
    recording: str | None = None
    spoken_order: bool = False
    plain_text: bool = False

    def join(self) -> Transcript:
        """Join the parts as they stand: clean white space, repair times and find pauses."""
        columns = _Columns(self.parts)
        unit = self.per_second or 1
        starts, ends = _seconds(columns.starts) / unit, _seconds(columns.ends) / unit
        is_word = np.frombuffer(columns.is_word, dtype=bool)
        spacing, owners = _place_text(columns, is_word, self)

        # Rows with no visible character drop out here, and their time becomes silence.
        opens_row = np.diff(owners, prepend=-1) > 0
        firsts = np.flatnonzero(opens_row)
        rows = owners[firsts]
        starts, ends, is_word = starts[rows], ends[rows], is_word[rows]
        names, voices = number_speakers(columns.speakers)
        voices = voices[rows]
        repair_times(starts, ends, voices, is_word)
        morae = np.add.reduceat(chars.MORAE.take(spacing.kinds), firsts)
        trim_silence(starts, ends, np.where(is_word, morae, np.nan), self.silence)
        if self.silence is Silence.ONSETS_ONLY:  # an estimated end may pass a start further on
            repair_times(starts, ends, voices, is_word)

        breaks = spacing.breaks if self.plain_text else spacing.breaks & Break.SPACE.value
        segments = np.searchsorted(columns.segment_rows, rows, side="right")
        breaks[firsts[1:][np.diff(segments) > 0]] = Break.SEGMENT
        if columns.turn_rows:
            turns = np.searchsorted(columns.turn_rows, rows, side="right")
            breaks[firsts[1:][np.diff(turns) > 0]] |= Break.TURN.value

        # A row with a break inside becomes several pieces, and only its outer edges are timed.
        cuts = np.flatnonzero(opens_row | (breaks > 0))
        opens = opens_row[cuts]
        row_of = np.cumsum(opens) - 1
        piece_starts = np.where(opens, starts[row_of], np.nan)
        piece_ends = np.where(np.roll(opens, -1), ends[row_of], np.nan)
        text, offsets = spacing.write()
        timed = ~(np.isnan(starts) & np.isnan(ends))
        transcript = Transcript(
            text=text,
            offsets=np.append(offsets[cuts], len(text)),
            starts=piece_starts,
            ends=piece_ends,
            pauses=pauses_between(piece_starts, piece_ends),
            breaks=breaks[cuts],
            speakers=tuple(names[voices[row_of]].tolist()),
            exact_speakers=self.exact_speakers and not columns.diarised,
            timing="words" if (timed & is_word).any() else "segments" if timed.any() else "none",
            recording=self.recording,
        )
        return settle_overlaps(transcript)


def settle_overlaps(transcript: Transcript) -> Transcript:
    """Say what it means where cues overlap with no change of speaker.

    A cue that lies inside an earlier one is someone else's, and so a turn. Where overlap is the
    rule, as in YouTube's captions, an end only says how long a line is shown, and is cut back.
    """
    if transcript.timing != "segments":
        return transcript
    lasts = np.flatnonzero(~np.isnan(transcript.ends))  # the last piece of each cue
    firsts, speakers = lasts[:-1] + 1, np.array(transcript.speakers, object)
    starts, ends = transcript.starts[firsts], transcript.ends[lasts[1:]]
    before, same = transcript.ends[lasts[:-1]], speakers[firsts] == speakers[firsts - 1]
    overlaps = same & (starts < before)
    if not overlaps.any():
        return transcript
    if (overlaps & (ends >= before)).sum() > max(len(firsts) / 4, 2):
        ends = transcript.ends.copy()
        ends[lasts[:-1][overlaps]] = starts[overlaps]
        return replace(transcript, ends=ends, pauses=pauses_between(transcript.starts, ends))
    # Looking only three cues back keeps one mistyped end from making turns of all that follow.
    reach = np.max([np.append([0] * back, before)[: len(before)] for back in range(3)], axis=0)
    inside = same & (starts < ends) & (ends < reach)
    breaks = np.append(transcript.breaks, np.uint8(0))
    breaks[np.append(firsts[inside], lasts[1:][inside] + 1)] |= Break.TURN.value
    return replace(transcript, breaks=breaks[:-1])


def _seconds(times: Sequence[Any]) -> np.ndarray:
    return np.fromiter(times, dtype=np.float64, count=len(times))


def _place_text(rows: _Columns, is_word: np.ndarray, draft: Draft) -> tuple[Spacing, np.ndarray]:
    """The visible characters, and the row that each belongs to."""
    texts = rows.texts
    for row in rows.segment_rows:
        texts[row] = "\n" + texts[row]
    raw = "".join(texts)
    if not draft.plain_text:
        raw = _NOT_SPEECH.sub(lambda found: "\0" * len(found[0]), raw)
    spacing = read_spacing(raw, draft.keep_spaces)
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    owners = np.repeat(np.arange(len(texts)), lengths)[spacing.positions]
    # A closing mark takes no time to say and belongs to the word before, wherever it was put.
    closing = (spacing.kinds == chars.CLOSING) | (spacing.kinds == chars.LATIN_CLOSING)
    closing &= is_word[owners]
    closing[:1] = False
    spacing.breaks[closing] = 0
    return spacing, np.maximum.accumulate(np.where(closing, 0, owners))


def number_speakers(speakers: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct names, and each row's index into them."""
    if not speakers or speakers.count(None) == len(speakers):
        return np.array([None]), np.zeros(len(speakers), dtype=np.int64)
    numbers: dict[str | None, int] = {}
    number_of = {
        label: numbers.setdefault(clean_name(label), len(numbers))
        for label in dict.fromkeys(speakers)
    }
    voices = np.fromiter(map(number_of.__getitem__, speakers), np.int64, count=len(speakers))
    return np.array(list(numbers), dtype=object), voices


def clean_name(label: Any) -> str | None:
    """A speaker's label as text with single spaces, or None if it is empty."""
    if label is None or label != label:  # tables mark a missing label with NaN
        return None
    return " ".join(chars.INVISIBLE_RUN.sub("", str(label)).split()) or None


# Shorter silences stay inside an utterance, so that two people talking at once are not shuffled.
_UTTERANCE_GAP = 0.5


def utterances(words: TimedWords, speaker: object, per_second: float = 1) -> Iterator[TimedWords]:
    """Cut one channel's words at its longer silences."""
    starts, ends = _seconds(words.starts), np.fmax.accumulate(_seconds(words.ends))
    cuts = np.flatnonzero(starts[1:] / per_second - _UTTERANCE_GAP >= ends[:-1] / per_second) + 1
    for first, stop in pairwise([0, *cuts.tolist(), len(starts)]):
        yield words.between(first, stop)._replace(speakers=None, speaker=speaker, breaks=0)


def start_of(part: Piece | TimedWords) -> float | None:
    """The first start that it has."""
    starts = part.starts if isinstance(part, TimedWords) else [part.start]
    return next((float(start) for start in starts if start is not None), None)


def in_time_order(parts: Iterable[Part]) -> list[Part]:
    """Sort by start. A part with no valid start stays behind the one that it followed."""
    keyed, time = [], 0.0
    for part in parts:
        start = start_of(part)
        time = start if start is not None and 0 <= start <= LATEST_TIME else time
        keyed.append((time, part))
    return [part for _, part in sorted(keyed, key=lambda pair: pair[0])]
