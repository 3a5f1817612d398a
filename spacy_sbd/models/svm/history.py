"""Columns that describe the last few hundred words: their register, and their density of ends."""

import numpy as np

from ...japanese.roles import Trait
from ..gap_evidence import Evidence
from ..words import WordTable

CUE_COLUMNS = tuple(f"cue_{name.lower()}" for name in Evidence.__members__)

# How many words "lately" is.
MEMORY = 160
_AGREEMENT = np.array([0.3, 0.6, 0.85])


def cue_columns(words: WordTable, gaps: np.ndarray) -> dict[str, np.ndarray]:
    """What format 1 models have in place of `trust`. Per kind of evidence, at `gaps`: whether it
    is there, and its recall and precision on the likely gaps."""
    cues = words.columns["cues"]
    columns = dict.fromkeys(CUE_COLUMNS, np.zeros(len(words), np.uint8))
    present = int(np.bitwise_or.reduce(cues))
    if not present:
        return columns
    likely = words.columns["margin"] > _MARGINS.searchsorted(0)
    expected = words.count_before(likely, gaps, MEMORY)
    for name, cue in zip(CUE_COLUMNS, Evidence, strict=True):
        if present & cue.value:
            here = cues & cue.value > 0
            seen = words.count_before(here, gaps, MEMORY)
            hits = words.count_before(here & likely, gaps, MEMORY)
            trust = _agreement(hits, expected) * 5 + _agreement(hits, seen)
            columns[name] = np.zeros(len(words), np.uint8)
            columns[name][gaps] = np.where(seen > 0, 2 + 2 * trust, 0) + here[gaps]
    return columns


def _agreement(hits: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return (_AGREEMENT.searchsorted(hits / np.maximum(chances, 1)) + 1) * (chances >= 2)


# How many words back the register is judged from.
REGISTER_SPAN = 96

_REGISTERS = np.array([[Trait.POLITE], [Trait.CASUAL]], np.uint32)
_HISTORY = np.array([12, 40])
_POLITE = np.array([1e-9, 0.025, 0.06])
_CASUAL = np.array([0.015, 0.06])


# Below this text margin a gap has no chance, unless there is a cue.
_HOPELESS = -1.0
# How many words back the density of sentence ends is judged from, at most and at least.
HISTORY_SPAN, _SHORTEST_HISTORY = 320, 30
_DENSITIES = np.array([0.025, 0.05, 0.09, 0.15])
_MARGINS = np.array([-1.5, -1.0, -0.7, -0.45, -0.2, 0.0, 0.2, 0.45, 0.8])


def add_register(words: WordTable) -> None:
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


def describe_context(
    words: WordTable, gaps: np.ndarray, margins: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add the context block's columns. Returns the gaps that it should score, and their margins."""
    classes, density = np.zeros(len(words), np.uint8), np.zeros(len(words), np.uint8)
    classes[gaps] = _MARGINS.searchsorted(margins)
    likely = gaps[margins > 0.0]
    hopeful = np.logical_or(margins > _HOPELESS, words.columns["cues"][gaps])
    gaps, margins = gaps[hopeful], margins[hopeful]
    # Among short sentences a doubtful gap is probably one more end, and among long ones not.
    oldest = np.maximum(gaps - HISTORY_SPAN, words.first[gaps])
    history = gaps - oldest
    known = (history > _SHORTEST_HISTORY).nonzero()[0]
    if len(known):
        shares = (likely.searchsorted(gaps) - likely.searchsorted(oldest)) / history
        density[gaps[known]] = _DENSITIES.searchsorted(shares[known]) + 1
    words.columns.update(margin=classes, density=density)
    return gaps, margins
