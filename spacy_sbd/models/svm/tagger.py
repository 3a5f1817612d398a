"""One-against-rest linear SVMs that give each gap one of a few labels, or none (0)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..boundary_model import Context
from ..storage import State
from ..words import REACH_BACK, LabelledWords, WordTable
from .fitting import WeightTable, fit_svm, sampled_rows
from .gap_filter import fit_filter, passes_filter
from .templates import Templates


@dataclass
class TaggerRecipe:
    """How to train a `Tagger`: its features, the size of its table, C, and the most gaps."""

    templates: Templates
    labels: int  # how many there are, apart from none
    bits: int
    cost: float
    max_rows: int


def fit_classifiers(
    batches: Sequence[LabelledWords], gaps: Sequence[np.ndarray], recipe: TaggerRecipe
) -> WeightTable:
    """A one-against-rest classifier for each label, fitted on the given gaps of each batch."""
    rows, labels, weights = sampled_rows(
        recipe.templates, recipe.bits, batches, gaps, recipe.max_rows
    )
    fits = [
        fit_svm(rows, labels == label + 1, weights, bits=recipe.bits, cost=recipe.cost)
        for label in range(recipe.labels)
    ]
    table = np.column_stack([fit.weights for fit in fits])
    return WeightTable.rounded(recipe.templates, table, np.array([fit.bias for fit in fits]))


@dataclass
class Tagger:
    """A filter that picks the gaps worth scoring, and a classifier for each label."""

    candidates: np.ndarray
    table: WeightTable

    @property
    def context(self) -> Context:
        return Context(REACH_BACK, self.table.templates.ahead)

    @classmethod
    def fit(cls, batches: Sequence[LabelledWords], recipe: TaggerRecipe) -> "Tagger":
        candidates = fit_filter(batches)
        gaps = [passes_filter(candidates, batch.words).nonzero()[0] for batch in batches]
        return cls(candidates, fit_classifiers(batches, gaps, recipe))

    @classmethod
    def from_state(cls, state: State) -> "Tagger":
        return cls(state["candidates"], WeightTable.from_state(state["table"]))

    def state(self) -> State:
        return {"candidates": self.candidates, "table": self.table.state()}

    def predict(self, words: WordTable, threshold: float | np.ndarray = 0.0) -> np.ndarray:
        """(words,) the label of the gap before each word, where its margin is above `threshold`."""
        gaps = passes_filter(self.candidates, words).nonzero()[0]
        margins = self.table.margins(words, gaps)
        least = threshold[gaps] if isinstance(threshold, np.ndarray) else threshold
        choices = np.empty((len(gaps), 1 + margins.shape[1]))
        choices[:, 0], choices[:, 1:] = least, margins
        labels = np.zeros(len(words), np.uint8)
        labels[gaps] = choices.argmax(axis=1)
        return labels


def held_out_labels(batches: Sequence[LabelledWords], recipe: TaggerRecipe) -> list[np.ndarray]:
    """Each batch's labels, as predicted by a tagger that was trained on the other fold."""
    predicted = [np.zeros(len(batch.words), np.uint8) for batch in batches]
    for fold in (0, 1):
        tagger = Tagger.fit(
            [replace(s, weights=s.weights * (s.folds != fold)) for s in batches], recipe
        )
        for batch, labels in zip(batches, predicted, strict=True):
            np.copyto(labels, tagger.predict(batch.words), where=batch.folds == fold)
    return predicted
