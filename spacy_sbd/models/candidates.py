"""Which gaps are worth scoring: most stand between words that never have a boundary."""

from collections.abc import Sequence

import numpy as np

from .features import Templates, Words
from .samples import Sample

_KEYS = Templates(["shape-1 shape+1", "shape-1", "shape+1", "pos-1 pos+1"])
_BITS = 18
# A key is ruled out once it has been seen this many times per positive label, and one more.
_RARITY = np.array([[400], [1500], [1500], [1500]])


def fit_filter(samples: Sequence[Sample]) -> np.ndarray:
    """A table that is False for the contexts that almost never have a label."""
    seen = np.zeros((2, len(_KEYS), 1 << _BITS))
    for sample in samples:
        gaps = sample.words.gaps
        weights = np.minimum(sample.weights[gaps], 1)
        for number, keys in enumerate(_KEYS.rows(sample.words, gaps, _BITS).T):
            np.add.at(seen[0, number], keys, weights)
            np.add.at(seen[1, number], keys, sample.weights[gaps] * (sample.labels[gaps] > 0))
    # Keys share one table, so a slot that any positive-rich key hashes to stays open.
    ruled_out = seen[0] >= _RARITY * (seen[1] + 0.5)
    return ~ruled_out.any(axis=0) | ((seen[1] >= 3) & ~ruled_out).any(axis=0)


def passes_filter(table: np.ndarray, words: Words) -> np.ndarray:
    """For each word, whether the gap before it is a candidate."""
    passes = np.zeros(len(words), bool)
    keys = _KEYS.hashes(words, words.gaps) >> np.uint32(32 - _BITS)
    passes[words.gaps] = table.take(keys).all(axis=0)
    return passes
