"""A small convolutional network that gives the SVM a second view of each gap.

Each word is a sum of embeddings. Three residual layers mix it with its neighbours, and a hidden
layer reads the two words beside the gap together with the style of the talk so far.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..boundary_model import Context
from ..storage import State
from ..words import PADDING, WordTable

# Saved networks depend on these. Each layer reads the words at three distances, none
# beyond the blank words between talks, so that talks never see each other.
TAPS = ((-1, 0, 1), (-2, 0, 2), (-4, -2, 0))
STYLE_SPAN, _STYLE_PRIOR = 128, 10.0
EMBEDDED = ("word", "norm", "kind", "ending", "shape", "class")
KEY_BITS = 22
CONTEXT = Context(STYLE_SPAN - sum(taps[0] for taps in TAPS), 1 + sum(taps[-1] for taps in TAPS))

_SALTS = (np.arange(len(EMBEDDED), dtype=np.uint32)[:, None] * 2 + 1) * np.uint32(0x9E3779B1)
_MIXERS = np.full(len(EMBEDDED), 0x9E3779B97F4A7C15, np.uint64).cumprod()
_BLANKS = np.full(PADDING, -1)
_BLOCK = 3072  # words at a time, so that the layers stay in the cache
_FEW = 300  # so few words repeat too little to be worth sorting into types
# Sums of floats differ in their last bits with the batch. Rounding hides that.
_STEP = 1 / 32


class NetworkInput(NamedTuple):
    rows: np.ndarray  # (embedded columns, words) rows of the embedding table; 0 for none
    first: np.ndarray  # (words,) the first word of each word's talk; for a blank word, a later one
    gaps: np.ndarray  # (gaps,) those to score
    dropout: np.ndarray | None = None  # (words, width) factors for the embeddings, in training


def keys_of(words: WordTable) -> np.ndarray:
    """(embedded columns, words) hashes of `KEY_BITS` bits."""
    return np.array([words.columns[name] for name in EMBEDDED], np.uint32) * _SALTS >> 32 - KEY_BITS


def talk_starts(words: WordTable) -> np.ndarray:
    """`NetworkInput.first` for a table of words."""
    return np.where(words.columns["role"] > 0, words.first, len(words))


def make_model(params: dict[str, Any]) -> Model:
    """The Thinc model from `NetworkInput` to (gaps, outputs) log odds. Its backward pass returns
    the gradient of each word's embedding, since a batch touches few rows of the table."""
    return Model("sbd_network", _forward, params=params)


def _forward(model: Model, inputs: NetworkInput, is_train: bool) -> tuple[np.ndarray, Callable]:
    rows, first, gaps, dropout = inputs
    weights: dict[str, Any] = {name: model.get_param(name) for name in model.param_names}
    size, width = len(first), weights["embed"].shape[1]
    blank = (first > np.arange(size)).nonzero()[0]
    rows, types = _distinct(rows) if size > _FEW and not is_train else (rows, np.arange(size))
    embedded = np.zeros((rows.shape[1] + 1, width), np.float32)  # the last is for blank words
    np.add.reduce(weights["embed"].take(rows, axis=0), out=embedded[:-1])
    if dropout is not None:
        embedded[:-1] *= dropout
    types[blank] = -1
    types = np.concatenate([_BLANKS, types, _BLANKS])
    padded = embedded.take(types, axis=0)
    state = padded[PADDING:-PADDING]
    layers, zeros = [], np.zeros(width, np.float32)  # quicker to compare with than a scalar
    for layer, taps in enumerate(TAPS):
        mix, spans = weights[f"mix{layer}"], _spans(taps, size)
        if layer == 0 and len(embedded) < size:  # each type is mixed once, not each word
            parts = zip(embedded @ mix.reshape(-1, width, width), spans, strict=True)
            change = reduce(iadd, (part.take(types[span], axis=0) for part, span in parts))
        else:
            window = np.concatenate([padded[span] for span in spans], axis=1)
            change = window @ mix
        change += weights[f"bias{layer}"]
        np.maximum(change, zeros, out=change)
        change[blank] = 0
        state += change
        if is_train:
            layers.append((window, change > 0))
    oldest = np.maximum(gaps - STYLE_SPAN, first[gaps])
    shares = 1 / (gaps - oldest + _STYLE_PRIOR)[:, None]
    totals = (state @ weights["style"]).cumsum(axis=0, dtype=np.float64)
    style = ((totals[gaps - 1] - totals[oldest - 1]) * shares).astype(np.float32)
    seen = np.concatenate([state[gaps - 1], state[gaps], style], axis=1)
    hidden = np.maximum(seen @ weights["hidden"] + weights["hidden_bias"], 0)

    def backward(d_output: np.ndarray) -> np.ndarray:
        def affine(name: str, bias: str, given: np.ndarray, d_result: np.ndarray) -> np.ndarray:
            model.inc_grad(name, given.T @ d_result)
            model.inc_grad(bias, d_result.sum(axis=0))
            return d_result @ weights[name].T

        d_hidden = affine("output", "output_bias", hidden, d_output) * (hidden > 0)
        d_seen = affine("hidden", "hidden_bias", seen, d_hidden)
        d_totals, d_style = np.zeros(totals.shape), d_seen[:, 2 * width :] * shares
        d_totals[gaps - 1] = d_style
        np.subtract.at(d_totals, oldest - 1, d_style)
        d_styles: Any = d_totals[::-1].cumsum(axis=0)[::-1].astype(np.float32)
        model.inc_grad("style", state.T @ d_styles)
        d_padded = np.pad(d_styles @ weights["style"].T, ((PADDING, PADDING), (0, 0)))
        d_state = d_padded[PADDING:-PADDING]
        d_state[gaps - 1] += d_seen[:, :width]
        d_state[gaps] += d_seen[:, width : 2 * width]
        for layer, (window, active) in reversed(list(enumerate(layers))):
            d_window = affine(f"mix{layer}", f"bias{layer}", window, d_state * active)
            for span, d_tap in zip(_spans(TAPS[layer], size), np.hsplit(d_window, 3), strict=True):
                d_padded[span] += d_tap
        d_state[blank] = 0
        return d_state if dropout is None else d_state * dropout

    return hidden @ weights["output"] + weights["output_bias"], backward


def _spans(taps: tuple[int, ...], size: int) -> list[slice]:
    return [slice(PADDING + tap, PADDING + tap + size) for tap in taps]


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct columns of `rows`, and each word's index among them."""
    keys, types = np.unique(_MIXERS @ rows.astype(np.uint64), return_inverse=True)
    examples = np.zeros(len(keys), np.intp)
    examples[types] = np.arange(len(types))
    return rows.take(examples, axis=1), types


@dataclass
class Network:
    """A trained network. `slots` gives each key's row of the embedding table, or 0 for none."""

    slots: np.ndarray
    codes: np.ndarray  # int8: the embedding table, over `scales`
    scales: np.ndarray
    weights: dict[str, np.ndarray]

    @classmethod
    def packed(cls, slots: np.ndarray, model: Model) -> "Network":
        weights: State = {name: model.get_param(name) for name in model.param_names}
        table = weights.pop("embed")
        scales = np.maximum(abs(table).max(axis=1, keepdims=True), 1e-4) / 31
        return cls(slots, np.rint(table / scales).astype(np.int8), scales, weights)

    def state(self) -> State:
        return {name: getattr(self, name) for name in ("slots", "codes", "scales", "weights")}

    @cached_property
    def _model(self) -> Model:
        return make_model({**self.weights, "embed": self.codes * self.scales})

    def log_odds(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """(gaps, outputs) for rising `gaps`. The first output is for a sentence boundary."""
        rows, first = self.slots.take(keys_of(words)), talk_starts(words)
        parts = []
        for start in range(0, len(words), _BLOCK):
            low, high = max(start - CONTEXT.behind - 2, 0), start + _BLOCK + CONTEXT.ahead + 1
            # Each block opens with a blank word, and reads enough for its first gap.
            starts = np.maximum(first[low:high] - low, 1)
            within = gaps[gaps.searchsorted(start) : gaps.searchsorted(start + _BLOCK)] - low
            parts.append(self._model.predict(NetworkInput(rows[:, low:high], starts, within)))
        return np.rint(np.concatenate(parts) / _STEP).astype(np.float64) * _STEP
