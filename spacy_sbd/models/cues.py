"""Evidence besides the words: pauses, segment edges, spaces, line breaks and marks.

How far a cue can be trusted differs from file to file: one has a sentence per line, another is
wrapped at forty characters. So each cue is described together with how well it has lately agreed
with what the words alone say.
"""

from enum import IntFlag, auto

import numpy as np

from .features import Words


class Cue(IntFlag):
    SEGMENT = auto()
    SPACE = auto()
    LINE = auto()
    COMMA = auto()
    STOP = auto()
    SILENCE = auto()


CUE_COLUMNS = tuple(f"cue_{name.lower()}" for name in Cue.__members__)

# How many words "lately" is.
MEMORY = 160
# The shortest pause that counts as SILENCE, as between the CSJ's inter-pausal units.
MIN_SILENCE = 0.2

_SECONDS = np.array([0.05, MIN_SILENCE, 0.35, 0.55, 0.9, 1.5])
_RELATIVE = np.array([0.01, 0.5, 0.8, 1.2, 2.0])
_AGREEMENT = np.array([0.3, 0.6, 0.85])


def pause_columns(seconds: np.ndarray, normalized: np.ndarray) -> dict[str, np.ndarray]:
    """Classes of length, in which 0 is unknown and 1 is no pause."""
    known = ~np.isnan(seconds)
    return {
        "pause": ((_SECONDS.searchsorted(seconds, "right") + 1) * known).astype(np.uint8),
        "relative": ((_RELATIVE.searchsorted(normalized, "right") + 1) * known).astype(np.uint8),
    }


def cue_columns(words: Words, gaps: np.ndarray, likely: np.ndarray) -> dict[str, np.ndarray]:
    """Per cue, at `gaps`: whether it is there, and its recall and precision on `likely` gaps."""
    cues = words.columns["cues"]
    columns = dict.fromkeys(CUE_COLUMNS, np.zeros(len(words), np.uint8))
    present = int(np.bitwise_or.reduce(cues))
    if not present:
        return columns
    expected = words.count_before(likely, gaps, MEMORY)
    for name, cue in zip(CUE_COLUMNS, Cue, strict=True):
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
