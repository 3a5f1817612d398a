"""Rules out the gaps that are not worth scoring, by a small SVM that rarely misses a boundary."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..words import LabelledWords, WordTable
from .fitting import feature_rows, fit_svm, sampled_rows
from .templates import Templates

# Saved filters depend on these.
_KEYS = Templates(["shape-1 shape+1", "shape-2 shape-1", "shape+1 shape+2", "word-1", "word+1"])
_BITS = 17

_ROWS, _COST, _MISS_COST = 1_000_000, 0.003, 10
# On the dev split this keeps a third of the gaps, and 99% of the boundaries.
_LOWEST_MARGIN = -0.88


def fit_filter(batches: Sequence[LabelledWords]) -> np.ndarray:
    """Whole-number weights whose sum is positive at a candidate."""
    boosted = [replace(s, weights=s.weights * np.where(s.labels, _MISS_COST, 1)) for s in batches]
    rows, labels, weights = sampled_rows(
        _KEYS, _BITS, boosted, [s.words.gaps for s in batches], _ROWS
    )
    fit = fit_svm(rows, labels > 0, weights, bits=_BITS, cost=_COST)
    return np.rint(256 * (fit.weights + (fit.bias - _LOWEST_MARGIN) / len(_KEYS))).astype(np.int16)


def widened(table: np.ndarray, batches: Sequence[LabelledWords]) -> np.ndarray:
    """The filter, opened to the boundaries that it misses here, and to those between such words."""
    ends = [np.flatnonzero((batch.labels > 0) & (batch.weights > 0)) for batch in batches]
    rows = feature_rows(_KEYS, _BITS, [batch.words for batch in batches], ends)
    raised = np.zeros_like(table)
    # The first key is the two shapes beside the gap, which other such ends will share.
    np.maximum.at(raised, rows[:, 0], 1 - table.take(rows).sum(axis=1))
    return table + raised


def passes_filter(table: np.ndarray, words: WordTable) -> np.ndarray:
    """For each word, whether the gap before it is a candidate."""
    if words.filter_keys is None:
        words.filter_keys = np.concatenate(list(_KEYS.indices(words, words.gaps, _BITS)), axis=1)
    passes = np.zeros(len(words), bool)
    passes[words.gaps] = np.add.reduce(table.take(words.filter_keys), 0, np.int32) > 0
    return passes
