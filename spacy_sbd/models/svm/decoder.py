"""The chunker's left-to-right pass, in which each decision sees the ones before it.

The paper tags words I, O or E. Here a word is E if a sentence starts at the next one, and I
otherwise; no word is outside a sentence. The tags so far are summed up as a state: the length of
the open sentence.
"""

import numpy as np

from ..boundary_model import FORCED, FREE, Boundaries, GapScores
from ..words import WordTable

# The lengths, in words, at which each further state begins.
# State 0 means that the previous tag is E, and state 1 that the one before it is.
_STATE_STARTS = np.array([2, 3, 5, 8, 13, 21, 35])
STATES = len(_STATE_STARTS) + 1
_STATE_OF = np.searchsorted(_STATE_STARTS, np.arange(_STATE_STARTS[-1] + 1), "right")
_STATE_BITS = 1 << np.arange(STATES)

# No speaker goes on this long; the cap bounds the memory of a stream.
MAX_SENTENCE_WORDS = 1000


def decode(words: WordTable, scores: GapScores, fixed: np.ndarray, threshold: float) -> Boundaries:
    """Cut at each open gap whose probability, given the cuts before it, reaches `threshold`.

    `fixed` holds FORCED, FREE or FORBIDDEN for each word; a talk's first word is FORCED.
    """
    free = (fixed[scores.gaps] == FREE).nonzero()[0]
    gaps, probabilities = scores.gaps[free], 1 / (1 + np.exp(-scores.log_odds.take(free, 0)))
    if probabilities.shape[1] == 1:
        probabilities = probabilities.repeat(STATES, axis=1)
    starts = fixed == FORCED
    word_probabilities = starts.astype(np.float64)
    # Bit s says whether the gap is a boundary in state s.
    verdicts = (probabilities >= threshold).dot(_STATE_BITS)
    sure = verdicts == (1 << STATES) - 1
    starts[gaps[sure]] = True
    doubtful = (verdicts.astype(bool) ^ sure).nonzero()[0]
    if len(doubtful):
        _settle(starts, gaps[doubtful], verdicts[doubtful])
    word_probabilities[gaps] = probabilities[np.arange(len(gaps)), states_at(starts, gaps)]
    _cap_lengths(words, starts, fixed)
    return Boundaries(starts, word_probabilities)


def states_at(starts: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The state at each of `gaps`, given (words,) whether a sentence starts at each word."""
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


def _cap_lengths(words: WordTable, starts: np.ndarray, fixed: np.ndarray) -> None:
    if len(words.gaps) < MAX_SENTENCE_WORDS:
        return
    lengths = words.gaps - _previous_start(starts, words.gaps)
    starts[words.gaps[(lengths % MAX_SENTENCE_WORDS == 0) & (fixed[words.gaps] == FREE)]] = True
