"""The chunker's left-to-right pass, in which each decision sees the ones before it."""

from dataclasses import dataclass

import numpy as np

from .features import Words

# The preceding decisions are summed up as the length of the open sentence, in these classes.
# State 0 means that the previous tag is E, and state 1 that the one before it is.
_STATE_STARTS = np.array([2, 3, 5, 8, 13, 21, 35])
STATES = len(_STATE_STARTS) + 1
_STATE_OF = np.searchsorted(_STATE_STARTS, np.arange(_STATE_STARTS[-1] + 1), "right")
_STATE_BITS = 1 << np.arange(STATES)

# No speaker goes on this long; the cap bounds the memory of a stream.
MAX_SENTENCE_WORDS = 1000

FORCED, FREE, FORBIDDEN = 1, 0, -1


@dataclass
class GapScores:
    """What a chunker makes of the gaps that could be boundaries."""

    gaps: np.ndarray
    log_odds: np.ndarray  # per gap and state


def decode(
    words: Words, scores: GapScores, fixed: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """Whether a sentence starts at each word, and the probability of that.

    `fixed` holds FORCED, FREE or FORBIDDEN for each word; a talk's first word is FORCED.
    """
    free = fixed[scores.gaps] == FREE
    gaps, probabilities = scores.gaps[free], 1 / (1 + np.exp(-scores.log_odds[free]))
    starts = fixed == FORCED
    # Bit s says whether the gap is a boundary in state s.
    verdicts = (probabilities >= threshold) @ _STATE_BITS
    starts[gaps[verdicts == (1 << STATES) - 1]] = True
    doubtful = (verdicts > 0) & ~starts[gaps]
    if doubtful.any():
        _settle(starts, gaps[doubtful], verdicts[doubtful])
    word_probabilities = (fixed == FORCED).astype(np.float64)
    word_probabilities[gaps] = probabilities[np.arange(len(gaps)), states_at(starts, gaps)]
    _cap_lengths(words, starts, fixed)
    return starts, word_probabilities


def states_at(starts: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    return _STATE_OF.take(gaps - _previous_start(starts, gaps), mode="clip")


def _previous_start(starts: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    known = starts.nonzero()[0]
    return known[known.searchsorted(gaps) - 1]


def _settle(starts: np.ndarray, gaps: np.ndarray, verdicts: np.ndarray) -> None:
    """Decide, in order, the few gaps whose outcome depends on the state."""
    state_of, last = _STATE_OF.tolist(), 0
    sure = _previous_start(starts, gaps).tolist()
    for gap, verdict, previous in zip(gaps.tolist(), verdicts.tolist(), sure, strict=True):
        if verdict >> state_of[min(gap - max(last, previous), len(state_of) - 1)] & 1:
            starts[gap], last = True, gap


def _cap_lengths(words: Words, starts: np.ndarray, fixed: np.ndarray) -> None:
    if len(words.gaps) < MAX_SENTENCE_WORDS:
        return
    lengths = words.gaps - _previous_start(starts, words.gaps)
    starts[words.gaps[(lengths % MAX_SENTENCE_WORDS == 0) & (fixed[words.gaps] == FREE)]] = True
