"""Adds to a batch's words the columns that describe their surroundings."""

import numpy as np

from ..japanese.roles import Trait
from ..models.cues import MIN_SILENCE, Cue, pause_columns
from ..models.features import Words
from .batch import Batch
from .extensions import BREAK, PAUSE, PIECES, doc_value
from .timing import Timing, normalize_pauses

# How many words back the register is judged from.
REGISTER_SPAN = 96

_REGISTERS = np.array([[Trait.POLITE], [Trait.CASUAL]], np.uint32)
_HISTORY = np.array([12, 40])
_POLITE = np.array([1e-9, 0.025, 0.06])
_CASUAL = np.array([0.015, 0.06])
_MARK_CUES = {
    Trait.SPACE: Cue.SPACE,
    Trait.LINE: Cue.LINE,
    Trait.COMMA: Cue.COMMA,
    Trait.STOP: Cue.STOP,
}


def add_register(words: Words) -> None:
    """How polite and how chatty the talk has lately been: a plain verb ends many sentences in
    an essay, and few in a lecture."""
    gaps, traits = words.gaps, words.columns["traits"]
    history = np.minimum(gaps - words.first[gaps], REGISTER_SPAN)
    polite, casual = words.count_before(traits & _REGISTERS > 0, gaps, REGISTER_SPAN) / history
    register = np.zeros(len(words), np.uint8)
    register[gaps] = (
        _HISTORY.searchsorted(history) * 12
        + _POLITE.searchsorted(polite) * 3
        + _CASUAL.searchsorted(casual)
    )
    words.columns["register"] = register


def add_cues(batch: Batch) -> None:
    """Columns for pauses, and for the breaks and marks that stand in each gap."""
    words = batch.words
    cues = np.zeros(len(words), np.uint8)
    words.columns.update(cues=cues, pause=cues.copy(), relative=cues.copy())
    seconds, breaks = _pauses_and_breaks(batch)
    if seconds is None and breaks is None and not len(batch.mark_offsets):
        return
    found = np.zeros(len(words), np.uint8) if breaks is None else breaks
    for trait, cue in _MARK_CUES.items():
        found[batch.marks & trait.value > 0] |= cue.value
    latin = words.columns["traits"] & Trait.LATIN.value > 0
    found[latin | np.roll(latin, 1)] &= 0xFF ^ Cue.SPACE.value
    if seconds is not None:
        found[seconds >= MIN_SILENCE] |= Cue.SILENCE.value
        normalized = seconds.copy()
        for first, end in zip(batch.firsts.tolist(), batch.ends.tolist(), strict=True):
            normalized[first:end] = normalize_pauses(seconds[first:end])
        words.columns.update(pause_columns(seconds, normalized))
    cues[words.gaps] = found[words.gaps]


def _pauses_and_breaks(batch: Batch) -> tuple[np.ndarray | None, np.ndarray | None]:
    if not (batch.has(PAUSE) or batch.has(BREAK) or batch.has(PIECES)):
        return None, None
    seconds = np.full(len(batch.words), np.nan)
    breaks = np.zeros(len(batch.words), np.uint8)  # `Break` and `Cue` share their first flags
    for name, column in ((PAUSE, seconds), (BREAK, breaks)):
        offsets, values = batch.read(name)
        column[batch.words_at(offsets)] = values
    # Training examples still have their pieces: writing them to every token would be wasteful.
    for doc, base in zip(batch.docs, batch.bases.tolist(), strict=True):
        if len(doc) and (pieces := doc_value(doc, PIECES)):
            timing = Timing(doc, pieces)
            words = batch.words_at(timing.offsets + base)
            np.fmax.at(seconds, words, timing.pauses())
            np.bitwise_or.at(breaks, words, timing.breaks())
    seconds[0] = np.nan
    return seconds, breaks
