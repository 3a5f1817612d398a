"""A small network that gives the SVM a second view of each gap.

Each word is a sum of embeddings, which a convolution mixes with its neighbours. Two hidden layers
read six words around the gap, and the style of the talk so far. Only the convolution runs at
every word, and its products are worked out once for each word type.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..boundary_model import Context
from ..storage import State
from ..words import WordTable

# Saved networks depend on these. Place 0 is the word after the gap.
TAPS, PLACES = (slice(-2), slice(1, -1), slice(2, None)), (-6, -4, -2, -1, 0, 2)
STYLE_SPAN, _STYLE_PRIOR = 128, 10.0
EMBEDDED = ("word", "norm", "kind", "ending", "shape", "class")
KEY_BITS = 22
CONTEXT = Context(STYLE_SPAN + 1, PLACES[-1] + 2)

_READ = np.array([*PLACES, -1, -1 - STYLE_SPAN])[:, None]  # and the two ends of the style's span
_SALTS = (np.arange(len(EMBEDDED), dtype=np.uint32)[:, None] * 2 + 1) * np.uint32(0x9E3779B1)
_MIXERS = np.full(len(EMBEDDED), 0x9E3779B97F4A7C15, np.uint64).cumprod()
_BLOCK = 3072  # words at a time, so that the layers stay in the cache
_FEW = 300  # so few words repeat too little to be worth sorting into types
# Sums of floats differ in their last bits with the batch. Rounding hides that.
_STEP = np.float64(1 / 32)


class NetworkInput(NamedTuple):
    rows: np.ndarray  # (embedded columns, words) rows of the embedding table; 0 for none
    first: np.ndarray  # (words,) the first word of each word's talk
    gaps: np.ndarray  # (gaps,) those to score
    dropout: np.ndarray | None = None  # (words, width) factors for the embeddings, in training


def keys_of(words: WordTable) -> np.ndarray:
    """(embedded columns, words) hashes of `KEY_BITS` bits."""
    return np.array([words.columns[name] for name in EMBEDDED], np.uint32) * _SALTS >> 32 - KEY_BITS


def make_model(params: dict[str, Any]) -> Model:
    """The Thinc model from `NetworkInput` to (gaps,) log odds. Its backward pass returns the
    gradient of each word's embedding, since a batch touches few rows of the table."""

    def forward(model: Model, inputs: NetworkInput, is_train: bool) -> tuple[np.ndarray, Callable]:
        log_odds, backward = _forward({n: model.get_param(n) for n in model.param_names}, inputs)
        return log_odds, lambda d_output: backward(d_output, model.inc_grad)

    return Model("sbd_network", forward, params=params)


def _forward(weights: dict[str, Any], inputs: NetworkInput) -> tuple[np.ndarray, Callable]:
    # On short text each call counts, and `dot` and `take` cost less than `@` and indexing.
    rows, first, gaps, dropout = inputs
    many = len(first) > _FEW and dropout is None
    rows, types = _distinct(rows) if many else (rows, np.arange(len(first)))
    embedded = np.add.reduce(weights["embed"].take(rows, 0))
    if dropout is not None:
        embedded *= dropout
    state = embedded.take(types, 0)
    tapped = zip(TAPS, weights["mix"], strict=True)
    mixed = reduce(iadd, [embedded.dot(mix).take(types[tap], 0) for tap, mix in tapped])
    zeros = np.zeros(state.shape[1], np.float32)  # quicker to compare with than a scalar
    state[1:-1] += np.maximum(mixed, zeros, out=mixed)

    # Nothing is read before the blank word that opens a gap's talk.
    places = np.maximum(gaps + _READ, first.take(gaps) - 1)
    last, oldest = places[-2:]
    shares = (last - oldest + _STYLE_PRIOR)[:, None]
    totals = np.add.accumulate(state.dot(weights["style"]), 0, np.float64)
    style = ((totals.take(last, 0) - totals.take(oldest, 0)) / shares).astype(np.float32)
    seen = state.take(places[:-2].T, 0).reshape(-1, len(weights["near"]))
    lower = seen.dot(weights["near"])
    lower += style.dot(weights["far"])
    np.maximum(lower, zeros, out=lower)
    upper = np.maximum(lower.dot(weights["upper"]), zeros)
    hidden = lower + upper

    def backward(d_output: np.ndarray, add: Callable) -> np.ndarray:
        def product(name: str, given: np.ndarray, d_result: np.ndarray) -> np.ndarray:
            add(name, given.T @ d_result)
            return d_result @ weights[name].T

        add("bias", d_output.sum(keepdims=True))
        d_hidden = product("output", hidden, d_output[:, None])
        d_lower = (d_hidden + product("upper", lower, d_hidden * (upper > 0))) * (lower > 0)
        d_totals, d_style = np.zeros(totals.shape), product("far", style, d_lower) / shares
        d_totals[last] = d_style
        np.subtract.at(d_totals, oldest, d_style)
        d_state = product("style", state, d_totals[::-1].cumsum(axis=0)[::-1].astype(np.float32))
        d_seen = np.hsplit(product("near", seen, d_lower), len(PLACES))
        for read, d_place in zip(places, d_seen, strict=False):
            runs = np.diff(read, prepend=-1).nonzero()[0]  # an opening blank is read many times
            d_state[read[runs]] += np.add.reduceat(d_place, runs)
        d_mixed = d_state[1:-1] * (mixed > 0)
        add("mix", np.array([embedded[tap].T @ d_mixed for tap in TAPS]))
        for tap, mix in zip(TAPS, weights["mix"], strict=True):
            d_state[tap] += d_mixed @ mix.T
        return d_state if dropout is None else d_state * dropout

    return hidden.dot(weights["output"])[:, 0] + weights["bias"], backward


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
    def _weights(self) -> dict[str, np.ndarray]:
        return {**self.weights, "embed": self.codes * self.scales}

    def log_odds(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """Those of a sentence boundary at each of `gaps`, which rise."""
        whole = NetworkInput(self.slots.take(keys_of(words)), words.first, gaps)
        blocks = [whole] if len(words.first) <= _BLOCK else _blocks(whole)
        found = np.concatenate([_forward(self._weights, block)[0] for block in blocks])
        return np.rint(found / _STEP) * _STEP


def _blocks(whole: NetworkInput) -> Iterator[NetworkInput]:
    rows, first, gaps, _ = whole
    for start in range(0, len(first), _BLOCK):
        low, high = max(start - CONTEXT.behind - 2, 0), start + _BLOCK + CONTEXT.ahead + 1
        within = gaps[gaps.searchsorted(start) : gaps.searchsorted(start + _BLOCK)]
        yield NetworkInput(rows[:, low:high], first[low:high] - low, within - low)
