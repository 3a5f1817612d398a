"""Adds the columns that come from outside the words: pauses, marks, and other components."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..japanese.clause_patterns import LEVEL_NAMES
from ..japanese.roles import Trait
from ..models.gap_evidence import (
    LONG_SILENCE,
    MIN_SILENCE,
    Evidence,
    Stop,
    gain_classes,
    pause_columns,
)
from ..transcript.transcript import Break
from .batch import Batch
from .extensions import BREAK, CLAUSE, PAUSE, PIECES, SLM_GAIN, START, transcript_of
from .token_times import TokenTimes, normalize_pauses

_MARK_CUES = {
    Trait.SPACE: Evidence.SPACE,
    Trait.LINE: Evidence.LINE,
    Trait.COMMA: Evidence.COMMA,
    Trait.STOP: Evidence.STOP,
}


def add_evidence(batch: Batch, *, marks: bool = True) -> None:
    """Add the `cues`, `stop`, `timed`, `pause` and `relative` columns to the batch's words. Without
    `marks`, its commas and stops are no evidence."""
    words = batch.words
    cues, stop, timed, pause, relative = np.zeros((5, len(words)), np.uint8)
    words.columns.update(cues=cues, stop=stop, timed=timed, pause=pause, relative=relative)
    seconds, breaks = _pauses_and_breaks(batch)
    if seconds is None and breaks is None and not len(batch.mark_offsets):
        return
    found = np.zeros(len(words), np.uint8) if breaks is None else breaks
    forced = found & Break.TURN.value > 0
    found &= 0xFF ^ Break.TURN.value
    for trait, cue in _MARK_CUES.items():
        if marks or trait in Trait.SPACE | Trait.LINE:
            found[batch.marks & trait.value > 0] |= cue.value
    stops = words.gaps[found[words.gaps] & Evidence.STOP.value > 0]
    kinds = [batch.marks[stops] & trait.value > 0 for trait in (Trait.IN_WORD, Trait.ASKING)]
    stop[stops] = np.select(kinds, [Stop.IN_WORD, Stop.QUESTION], Stop.PLAIN)
    latin = words.columns["traits"] & Trait.LATIN.value > 0
    found[latin | np.roll(latin, 1)] &= 0xFF ^ Evidence.SPACE.value
    for known, first, end in zip(batch.having(START, PAUSE), batch.firsts, batch.ends, strict=True):
        timed[first:end] = known
    if seconds is not None:
        found[seconds >= MIN_SILENCE] |= Evidence.SILENCE.value
        # Inside a segment, a long silence before a particle or an ending is a stray time.
        leans = words.columns["traits"] & Trait.BOUND.value > 0
        forced |= (seconds >= LONG_SILENCE) & (~leans | (found & Evidence.SEGMENT.value > 0))
        normalized = seconds.copy()
        for first, end in zip(batch.firsts.tolist(), batch.ends.tolist(), strict=True):
            normalized[first:end] = normalize_pauses(seconds[first:end])
        words.columns.update(pause_columns(seconds, normalized))
    cues[words.gaps] = found[words.gaps]
    batch.forced_words = words.gaps[forced[words.gaps]]


def _pauses_and_breaks(batch: Batch) -> tuple[np.ndarray | None, np.ndarray | None]:
    if not (batch.has(PAUSE) or batch.has(BREAK) or batch.has(PIECES)):
        return None, None
    seconds = np.full(len(batch.words), np.nan)
    breaks = np.zeros(len(batch.words), np.uint8)
    for name, column in ((PAUSE, seconds), (BREAK, breaks)):
        offsets, values = batch.read(name)
        column[batch.words_at(offsets)] = values
    # Training examples still have their pieces: writing them to every token would be wasteful.
    for doc, base in zip(batch.docs, batch.bases.tolist(), strict=True):
        if transcript := transcript_of(doc):
            timing = TokenTimes(doc, transcript)
            words = batch.words_at(timing.offsets + base)
            np.fmax.at(seconds, words, timing.pauses())
            np.bitwise_or.at(breaks, words, timing.breaks())
    seconds[0] = np.nan
    return seconds, breaks


_LEVELS = {name: level for level, name in enumerate(LEVEL_NAMES)}


def read_clauses(batch: Batch, docs: Sequence[Doc] | None = None) -> np.ndarray:
    """(words,) the `Level` before each word, in the batch's Docs or others with their texts."""
    offsets, names = batch.read(CLAUSE, docs)
    return batch.column_of(offsets, list(map(_LEVELS.__getitem__, names)))


def read_gains(batch: Batch) -> np.ndarray:
    """(words,) the class of what a boundary adds to the language model's likelihood."""
    offsets, gains = batch.read(SLM_GAIN)
    return batch.column_of(offsets, gain_classes(gains))


class Feature(NamedTuple):
    """A column that one component writes to the Doc, and a later one reads."""

    factory: str
    extension: str
    read: Callable[[Batch], np.ndarray]


FEATURES = {
    "clause": Feature("sbd_clauses", CLAUSE, read_clauses),
    "slm": Feature("sbd_slm", SLM_GAIN, read_gains),
}
