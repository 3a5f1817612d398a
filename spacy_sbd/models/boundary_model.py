"""What a sentence detector's model must offer. `split`, `Stream` and `evaluate` need no more."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from .storage import State
from .words import WordTable

# What is known about a gap before the model decides: a boundary, open, or no boundary.
FORCED, FREE, FORBIDDEN = 1, 0, -1


class Context(NamedTuple):
    """How many words before and after a gap can change its score."""

    behind: int
    ahead: int


@dataclass
class GapScores:
    """The gaps that could be boundaries, and how likely each is."""

    gaps: np.ndarray  # (gaps,) rising indices of the words that follow them
    log_odds: np.ndarray  # (gaps, 1), or (gaps, states) if earlier decisions matter


class Boundaries(NamedTuple):
    starts: np.ndarray  # (words,) whether a sentence starts at the word
    probabilities: np.ndarray  # (words,) the probability of that


class BoundaryModel(Protocol):
    """A model may also have `judges_stops = True`, if it has learned when a 。 is wrong."""

    @property
    def needs(self) -> tuple[str, ...]:
        """The columns that earlier components supply, such as "clause"."""

    @property
    def context(self) -> Context | None:
        """None if it reads a whole talk at once, and so cannot stream."""

    def score(self, words: WordTable) -> GapScores:
        """Score the gaps of the talks in `words`. One that is left out is no boundary."""

    def decode(
        self, words: WordTable, scores: GapScores, fixed: np.ndarray, threshold: float | None
    ) -> Boundaries:
        """Choose the boundaries. `fixed` is FORCED, FREE or FORBIDDEN for each word, and a
        `threshold` of None stands for the model's own."""

    def state(self) -> State:
        """What to save."""


def best_cutoff(scores: np.ndarray, labels: np.ndarray, boundaries: int, slack: float = 0) -> float:
    """The lowest score above which cutting gives an F within `slack` of the highest.

    `scores` and `labels` have a value per gap. `boundaries` also counts those with no score.
    """
    order = np.argsort(-scores, kind="stable")
    ranked = np.append(scores[order], scores.min() - 2)
    merits = 2 * labels[order].cumsum() / (np.arange(1, len(scores) + 1) + boundaries)
    merits = np.where(ranked[:-1] > ranked[1:], merits, -1)
    last = np.flatnonzero(merits >= merits.max() - slack)[-1]
    return round(float(ranked[last : last + 2].mean()), 3)
