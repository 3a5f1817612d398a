"""Which gaps are worth scoring. A small SVM that is hard on misses rules out most of them."""

from collections.abc import Sequence

import numpy as np

from .features import Templates, Words
from .linear import fit_svm, sampled_rows
from .samples import Sample

# Saved filters depend on these.
_KEYS = Templates(["shape-1 shape+1", "shape-2 shape-1", "shape+1 shape+2", "word-1", "word+1"])
_BITS = 17

_ROWS, _COST, _MISS_COST = 1_000_000, 0.003, 10
# On the dev split this keeps a third of the gaps, and 99% of the boundaries.
_LOWEST_MARGIN = -0.88


def fit_filter(samples: Sequence[Sample]) -> np.ndarray:
    """Whole-number weights whose sum is positive at a candidate."""
    boosted = [
        Sample(s.words, s.labels, s.weights * np.where(s.labels, _MISS_COST, 1), s.folds)
        for s in samples
    ]
    rows, labels, weights = sampled_rows(
        _KEYS, _BITS, boosted, [s.words.gaps for s in samples], _ROWS
    )
    fit = fit_svm(rows, labels > 0, weights, bits=_BITS, cost=_COST)
    return np.rint(256 * (fit.weights + (fit.bias - _LOWEST_MARGIN) / len(_KEYS))).astype(np.int16)


def passes_filter(table: np.ndarray, words: Words) -> np.ndarray:
    """For each word, whether the gap before it is a candidate."""
    passes = np.zeros(len(words), bool)
    passes[words.gaps] = _KEYS.sums(table, words, words.gaps) > 0
    return passes
