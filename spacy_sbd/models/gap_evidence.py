"""What stands in a gap besides the words: pauses, segment edges, spaces, line breaks, marks."""

from enum import IntEnum, IntFlag, auto

import numpy as np
from numpy.typing import ArrayLike

from ..transcript.transcript import Break


class Evidence(IntFlag):
    """The flags of the `cues` column."""

    SEGMENT = Break.SEGMENT.value
    SPACE = Break.SPACE.value
    LINE = Break.LINE.value
    COMMA = auto()
    STOP = auto()
    SILENCE = auto()


class Stop(IntEnum):
    """The values of the `stop` column, which is 0 where there is none."""

    PLAIN = 1
    QUESTION = 2  # or an exclamation
    IN_WORD = 3


# Seconds of silence that end a sentence, whatever the words and brackets say.
LONG_SILENCE = 10.0
# The shortest pause that counts as SILENCE, as between the CSJ's inter-pausal units.
MIN_SILENCE = 0.2

_GAINS = np.array([-7.0, -5.0, -3.5, -2.0, -1.0, 0.0, 1.0, 2.0, 3.5, 5.0, 7.0])
_SECONDS = np.array([0.05, MIN_SILENCE, 0.35, 0.55, 0.9, 1.5])
_RELATIVE = np.array([0.01, 0.5, 0.8, 1.2, 2.0])


def pause_columns(seconds: np.ndarray, normalized: np.ndarray) -> dict[str, np.ndarray]:
    """The `pause` and `relative` columns, from (words,) seconds and multiples of the mean pause.

    Both are classes of length, in which 0 is unknown and 1 is no pause.
    """
    known = ~np.isnan(seconds)
    return {
        "pause": ((_SECONDS.searchsorted(seconds, "right") + 1) * known).astype(np.uint8),
        "relative": ((_RELATIVE.searchsorted(normalized, "right") + 1) * known).astype(np.uint8),
    }


def gain_classes(gains: ArrayLike) -> np.ndarray:
    """The `slm` column's values for gains in natural log likelihood; 0 is for no candidate."""
    return _GAINS.searchsorted(np.asarray(gains)) + 1
