"""Trains the network on random windows of the talks, with Thinc's Adam."""

from collections.abc import Sequence

import numpy as np
from thinc.api import Adam, Model
from tqdm import tqdm

from ..words import PADDING, LabelledWords
from .network import (
    CONTEXT,
    KEY_BITS,
    PLACES,
    TAPS,
    Network,
    NetworkInput,
    keys_of,
    make_model,
)

_WIDTH, _STYLES = 64, 8
_WINDOW, _WINDOWS = 96, 32  # words in a window, and windows in a step
_LEARNING_RATE, _WARM_UP = 0.006, 50
_DROPOUT, _WORD_DROPOUT = 0.15, 0.2  # the second leaves a word only its tags and class
# How often each embedded value must occur to get a row.
_FEWEST = np.array([16, 4, 4, 4, 4, 4])


def fit_network(batches: Sequence[LabelledWords], passes: float) -> Network:
    """Learn the batches' labels, reading about `passes` times as many words as they have.

    Windows are drawn by the weights of their gaps, and a gap of no weight is not learned from.
    """
    rng = np.random.default_rng(0)
    slots = _choose_slots(batches)
    rows = np.concatenate([slots.take(keys_of(batch.words)) for batch in batches], axis=1)
    bases = np.cumsum([0, *(len(batch.words) for batch in batches)])
    first = np.concatenate([b.words.first + at for b, at in zip(batches, bases, strict=False)])
    labels, weights = (
        np.concatenate([getattr(b, n) for b in batches]) for n in ("labels", "weights")
    )
    chances = weights.cumsum(dtype=np.float64)
    model = _untrained(int(slots.max()) + 1, rng)
    optimizer, embeddings = Adam(_LEARNING_RATE, L2=0, use_averages=False), _RowAdam(model)
    steps = max(int(passes * np.count_nonzero(weights) / (_WINDOW * _WINDOWS)), 2 * _WARM_UP)
    along, windows = np.tile(np.arange(_WINDOW), _WINDOWS), np.arange(_WINDOWS).repeat(_WINDOW)
    for step in tqdm(range(steps), "network", unit=" steps", delay=10, mininterval=10):
        middles = chances.searchsorted(rng.random(_WINDOWS) * chances[-1])
        starts = (middles - rng.integers(_WINDOW, size=_WINDOWS)).clip(0)[windows]
        words = np.minimum(starts + along, len(first) - 1)
        # A window stands for a talk of its own, and its first words are made blank.
        talks = np.maximum(first[words] - starts, PADDING) + windows * _WINDOW
        taught = (weights[words] > 0) & (along > PADDING + 2) & (along <= _WINDOW - CONTEXT.ahead)
        given = rows[:, words]
        given[:2, rng.random(len(words)) < _WORD_DROPOUT] = 0
        given[:, along < PADDING] = rows[:, :1]
        kept = (rng.random((len(words), _WIDTH), np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        log_odds, backward = model.begin_update(
            NetworkInput(given, talks, taught.nonzero()[0], kept)
        )
        errors = 1 / (1 + np.exp(-log_odds)) - labels[words[taught]]
        d_words = backward((errors * (10 / len(words))).astype(np.float32))
        optimizer.learn_rate = rate = _LEARNING_RATE * min((step + 1) / _WARM_UP, 1 - step / steps)
        model.finish_update(optimizer)
        embeddings.update(given, d_words, rate)
    return Network.packed(slots, model)


def _choose_slots(batches: Sequence[LabelledWords]) -> np.ndarray:
    keys = np.concatenate([keys_of(b.words)[:, b.weights > 0] for b in batches], axis=1)
    counts = sum(
        np.bincount(column, None, 1 << KEY_BITS) / n
        for column, n in zip(keys, _FEWEST, strict=True)
    )
    commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts >= 1), 0xFFFF)]
    slots = np.zeros(1 << KEY_BITS, np.uint16)
    slots[commonest] = np.arange(len(commonest)) + 1
    return slots


def _untrained(rows: int, rng: np.random.Generator) -> Model:
    def matrix(inputs: int, outputs: int, scale: float) -> np.ndarray:
        return rng.normal(0, scale / inputs**0.5, (inputs, outputs))

    params = {
        "embed": rng.normal(0, 0.1, (rows, _WIDTH)),
        "mix": matrix(len(TAPS) * _WIDTH, _WIDTH, 0.6).reshape(-1, _WIDTH, _WIDTH),
        "style": matrix(_WIDTH, _STYLES, 1),
        "near": matrix(len(PLACES) * _WIDTH, _WIDTH, 1),
        "far": matrix(_STYLES, _WIDTH, 0.3),
        "upper": matrix(_WIDTH, _WIDTH, 0.6),
        "output": matrix(_WIDTH, 1, 0.3),
        "bias": np.full(1, -2.5),
    }
    return make_model({name: value.astype(np.float32) for name, value in params.items()})


class _RowAdam:
    """Adam without momentum, for the rows of the embedding table that a step has used."""

    def __init__(self, model: Model) -> None:
        self._table = np.asarray(model.get_param("embed"))
        self._squares, self._steps = np.zeros(len(self._table), np.float32), 0

    def update(self, rows: np.ndarray, d_words: np.ndarray, rate: float) -> None:
        from scipy import sparse

        used, places = np.unique(rows.T.ravel(), return_inverse=True)
        uses = np.ones(rows.size, np.float32), places, np.arange(0, rows.size + 1, len(rows))
        gradient = sparse.csc_matrix(uses, (len(used), len(d_words))) @ d_words
        self._steps += 1
        self._squares *= 0.999
        self._squares[used] += 0.001 * (gradient**2).mean(axis=1)
        sizes = np.sqrt(self._squares[used] / (1 - 0.999**self._steps)) + 1e-6
        self._table[used] -= rate * gradient / sizes[:, None]
