"""One-against-rest linear SVMs that give each gap one of a few labels, or none (0)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .candidates import fit_filter, passes_filter
from .features import Templates, Words
from .linear import WeightTable, fit_svm, sampled_rows
from .samples import Sample
from .storage import State


@dataclass
class TaggerRecipe:
    templates: Templates
    labels: int  # how many there are, apart from none
    bits: int
    cost: float
    max_rows: int


def fit_heads(
    samples: Sequence[Sample], gaps: Sequence[np.ndarray], recipe: TaggerRecipe
) -> WeightTable:
    rows, labels, weights = sampled_rows(
        recipe.templates, recipe.bits, samples, gaps, recipe.max_rows
    )
    fits = [
        fit_svm(rows, labels == label + 1, weights, bits=recipe.bits, cost=recipe.cost)
        for label in range(recipe.labels)
    ]
    table = np.column_stack([fit.weights for fit in fits])
    return WeightTable.rounded(recipe.templates, table, np.array([fit.bias for fit in fits]))


@dataclass
class Tagger:
    candidates: np.ndarray
    table: WeightTable

    @classmethod
    def fit(cls, samples: Sequence[Sample], recipe: TaggerRecipe) -> "Tagger":
        candidates = fit_filter(samples)
        gaps = [passes_filter(candidates, sample.words).nonzero()[0] for sample in samples]
        return cls(candidates, fit_heads(samples, gaps, recipe))

    @classmethod
    def from_state(cls, state: State) -> "Tagger":
        return cls(state["candidates"], WeightTable.from_state(state["table"]))

    def state(self) -> State:
        return {"candidates": self.candidates, "table": self.table.state()}

    def predict(self, words: Words, threshold: float = 0.0) -> np.ndarray:
        """The label of the gap before each word."""
        gaps = passes_filter(self.candidates, words).nonzero()[0]
        margins = self.table.margins(words, gaps)
        best = margins.argmax(axis=1)
        labels = np.zeros(len(words), np.uint8)
        labels[gaps] = (best + 1) * (margins[np.arange(len(gaps)), best] > threshold)
        return labels


def held_out_labels(samples: Sequence[Sample], recipe: TaggerRecipe) -> list[np.ndarray]:
    """What a tagger predicts for each sample when it has not been taught that fold."""
    predicted = [np.zeros(len(sample.words), np.uint8) for sample in samples]
    for fold in (0, 1):
        tagger = Tagger.fit(
            [replace(s, weights=s.weights * (s.folds != fold)) for s in samples], recipe
        )
        for sample, labels in zip(samples, predicted, strict=True):
            np.copyto(labels, tagger.predict(sample.words), where=sample.folds == fold)
    return predicted
