"""One-against-rest linear SVMs that give each gap one of a few labels, or none (0)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .candidates import fit_filter, passes_filter
from .features import Templates, Words
from .linear import WeightTable, feature_rows, fit_svm, subsample
from .samples import Sample, gather, scatter
from .storage import State


@dataclass
class TaggerRecipe:
    templates: Templates
    labels: int  # how many there are, apart from none
    bits: int
    cost: float
    max_rows: int
    filtered: bool = True  # whether to skip the gaps that almost never have a label


@dataclass
class Tagger:
    candidates: np.ndarray
    table: WeightTable

    @classmethod
    def fit(cls, samples: Sequence[Sample], recipe: TaggerRecipe) -> "Tagger":
        candidates = fit_filter(samples if recipe.filtered else [])
        gaps = [np.flatnonzero(passes_filter(candidates, sample.words)) for sample in samples]
        all_weights = gather(samples, gaps, "weights")
        chosen, weights = subsample(all_weights, recipe.max_rows)
        kept = np.zeros(len(all_weights), bool)
        kept[chosen] = True
        gaps = [at[keep] for at, keep in zip(gaps, scatter(kept, gaps), strict=True)]
        rows = feature_rows(recipe.templates, recipe.bits, [s.words for s in samples], gaps)
        labels = gather(samples, gaps, "labels")
        fits = [
            fit_svm(rows, labels == label + 1, weights, bits=recipe.bits, cost=recipe.cost)
            for label in range(recipe.labels)
        ]
        table = np.column_stack([fit.weights for fit in fits])
        bias = np.array([fit.bias for fit in fits])
        return cls(candidates, WeightTable.rounded(recipe.templates, table, bias))

    @classmethod
    def from_state(cls, state: State) -> "Tagger":
        return cls(state["candidates"], WeightTable.from_state(state["table"]))

    def state(self) -> State:
        return {"candidates": self.candidates, "table": self.table.state()}

    def predict(self, words: Words, threshold: float = 0.0) -> np.ndarray:
        """The label of the gap before each word."""
        gaps = passes_filter(self.candidates, words).nonzero()[0]
        margins = self.table.margins(words, gaps)
        labels = np.zeros(len(words), np.uint8)
        labels[gaps] = (margins.argmax(axis=1) + 1) * (margins > threshold).any(axis=1)
        return labels


def held_out_labels(samples: Sequence[Sample], recipe: TaggerRecipe) -> list[np.ndarray]:
    """What a tagger predicts for each sample when it has not been taught that fold."""
    predicted = [np.zeros(len(sample.words), np.uint8) for sample in samples]
    for fold in (0, 1):
        others = [
            Sample(s.words, s.labels, s.weights * (s.folds != fold), s.folds) for s in samples
        ]
        tagger = Tagger.fit(others, recipe)
        for sample, labels in zip(samples, predicted, strict=True):
            np.copyto(labels, tagger.predict(sample.words), where=sample.folds == fold)
    return predicted
