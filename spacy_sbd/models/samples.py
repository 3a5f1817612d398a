"""Labelled words, as every model's `fit` takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .features import Words


@dataclass
class Sample:
    """A batch of talks. Each array has one value per word, about the gap before it."""

    words: Words
    labels: np.ndarray
    weights: np.ndarray  # 0 where the gap is not to be learned from
    folds: np.ndarray  # 0 or 1; copies of one text share a fold


def gather(samples: Sequence[Sample], gaps: Sequence[np.ndarray], name: str) -> np.ndarray:
    """One of the samples' arrays at the given gaps of each, joined."""
    return np.concatenate([getattr(s, name)[at] for s, at in zip(samples, gaps, strict=True)])


def scatter(values: np.ndarray, gaps: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Undo `gather`: the values of each sample."""
    return np.split(values, np.cumsum([len(at) for at in gaps])[:-1])
