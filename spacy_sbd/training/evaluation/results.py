"""What an evaluation found, talk by talk, and the figures that follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.scorer import PRFScore

from ..references.alignment import Edits

_BINS = 10
_RESAMPLES = 2000


class Mistake(NamedTuple):
    """A cut that the reference lacks, or a reference boundary that was not cut."""

    kind: str  # "extra" or "missed"
    offset: int  # in `TalkResult.text`
    score: float | None


@dataclass(frozen=True)
class TalkResult:
    """The scores and mistakes of one talk."""

    id: str
    text: str  # as the pipeline read it
    boundaries: PRFScore
    mistakes: list[Mistake]
    # For each gap between tokens. `scores` is None if the pipeline gives none.
    scores: np.ndarray | None
    labels: np.ndarray
    # For recognised text only.
    word_edits: Edits | None = None
    character_edits: Edits | None = None


@dataclass(frozen=True)
class Evaluation:
    """Figures are taken over all the boundaries of its talks. Evaluations can be added."""

    talks: tuple[TalkResult, ...] = ()

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(self.talks + other.talks)

    @property
    def boundaries(self) -> PRFScore:
        """Has `precision`, `recall` and `fscore`, and the counts `tp`, `fp` and `fn`."""
        return sum((talk.boundaries for talk in self.talks), PRFScore())

    @property
    def counts(self) -> np.ndarray:
        """A row per talk: correct, extra and missed boundaries."""
        scores = [talk.boundaries for talk in self.talks]
        return np.array([(score.tp, score.fp, score.fn) for score in scores], int).reshape(-1, 3)

    @property
    def word_error_rate(self) -> float | None:
        return _rate(talk.word_edits for talk in self.talks)

    @property
    def character_error_rate(self) -> float | None:
        return _rate(talk.character_edits for talk in self.talks)

    def f_interval(self, level: float = 0.95, *, seed: int = 0) -> tuple[float, float]:
        """A percentile bootstrap over talks, which says little where there are only a few."""
        counts = self.counts
        shares = np.full(len(counts), 1 / len(counts))
        drawn = np.random.default_rng(seed).multinomial(len(counts), shares, _RESAMPLES)
        correct, extra, missed = (drawn @ counts).T
        scores = 2 * correct / np.maximum(2 * correct + extra + missed, 1)
        low, high = np.quantile(scores, [(1 - level) / 2, (1 + level) / 2]).tolist()
        return low, high

    def scored_gaps(self, lowest: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """The scores from `lowest` up, and whether each gap is a boundary."""
        scored = [(talk.scores, talk.labels) for talk in self.talks if talk.scores is not None]
        scores = np.concatenate([np.zeros(0), *(pair[0] for pair in scored)])
        labels = np.concatenate([np.zeros(0, bool), *(pair[1] for pair in scored)])
        return scores[scores >= lowest], labels[scores >= lowest]

    def calibration_error(self, lowest: float = 0.0) -> float | None:
        """Expected calibration error, in ten bins of equal width, of scores from `lowest` up."""
        scores, labels = self.scored_gaps(lowest)
        if not len(scores):
            return None
        bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, scores - labels)).sum() / len(scores))

    def curve(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Falling thresholds, and the precision and recall of cutting at scores from each up."""
        from sklearn.metrics import precision_recall_curve

        scores, labels = self.scored_gaps(np.finfo(float).tiny)
        if not labels.any():
            return np.zeros(0), np.zeros(0), np.zeros(0)
        precision, recall, thresholds = precision_recall_curve(labels, scores)
        # Boundaries inside a token have no gap, and still count against recall.
        reachable = labels.sum() / (self.boundaries.tp + self.boundaries.fn)
        return thresholds[::-1], precision[-2::-1], recall[-2::-1] * reachable


def _rate(edits: Iterable[Edits | None]) -> float | None:
    known = [talk for talk in edits if talk is not None]
    length = sum(talk.length for talk in known)
    return sum(talk.errors for talk in known) / length if length else None
