"""Estimates a word n-gram by interpolated modified Kneser-Ney, prunes it, and writes ARPA."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

# Every vocabulary starts with these.
SPECIAL_WORDS = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(3)
# The orders that kenlm loads.
ORDERS = range(2, 7)

# For a corpus too small to give sound estimates.
_DEFAULT_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])
_LOG_ZERO = -99.0


@dataclass
class Grams:
    """The n-grams of one order. A row names its parts by their rows in the order below."""

    contexts: np.ndarray  # all but the last word
    suffixes: np.ndarray  # all but the first word
    words: np.ndarray  # the last word
    counts: np.ndarray
    masses: np.ndarray  # the counts, with each occurrence weighted

    def __len__(self) -> int:
        return len(self.words)


@dataclass
class NgramModel:
    """A back-off n-gram model. Each list has an item per order, unigrams first."""

    grams: list[Grams]
    probabilities: list[np.ndarray]
    kept: list[np.ndarray]

    @classmethod
    def estimate(
        cls, tokens: np.ndarray, weights: np.ndarray, *, size: int, order: int
    ) -> "NgramModel":
        """`tokens` are ids below `size`: sentences, each between BEGIN and END."""
        grams = _count(tokens, weights, size, order)
        lower = np.array([1 / (size - 1)])  # uniform over everything but BEGIN
        probabilities = []
        for level, (counts, masses) in zip(grams, _continuation_counts(grams), strict=True):
            spared = masses * _discounts(counts)[np.minimum(counts, 3)] / np.maximum(counts, 1)
            totals, shares = (
                np.bincount(level.contexts, x)[level.contexts] for x in (masses, spared)
            )
            lower = (masses - spared + shares * lower[level.suffixes]) / totals
            lower[level.words == BEGIN] = 0.0
            probabilities.append(lower)
        return cls(grams, probabilities, [np.ones(len(level), bool) for level in grams])

    def backoffs(self) -> list[np.ndarray]:
        """The weights that make each context's probabilities sum to one."""
        weights = []
        steps = zip(self.grams[1:], self.kept[1:], pairwise(self.probabilities), strict=True)
        for grams, kept, (lower, higher) in steps:
            left, left_below = (
                np.maximum(1 - np.bincount(grams.contexts, part * kept, len(lower)), 1e-12)
                for part in (higher, lower[grams.suffixes])
            )
            weights.append(left / left_below)
        return [*weights, np.ones(len(self.grams[-1]))]

    def pruned(self, most: int) -> "NgramModel":
        """Keep the unigrams, and up to `most` n-grams that the training text would miss most."""
        if sum(map(len, self.grams[1:])) <= most:
            return self
        worth = [np.full(len(self.grams[0]), np.inf)]
        steps = zip(self.grams[1:], self.backoffs(), pairwise(self.probabilities), strict=False)
        for grams, backoffs, (lower, higher) in steps:
            backed_off = backoffs[grams.contexts] * lower[grams.suffixes]
            worth.append(grams.masses * np.log(higher / backed_off))
        for order in range(len(worth) - 1, 1, -1):  # an n-gram's parts must stay with it
            for parts in (self.grams[order].contexts, self.grams[order].suffixes):
                np.maximum.at(worth[order - 1], parts, worth[order])
        bar = -np.partition(-np.concatenate(worth[1:]), most)[most]
        return NgramModel(self.grams, self.probabilities, [values > bar for values in worth])

    def to_arpa(self, vocabulary: Sequence[str]) -> bytes:
        """The model as an ARPA file. `vocabulary` spells each id."""
        words = np.array(vocabulary, object)
        lines = ["\\data\\", *(f"ngram {n}={kept.sum()}" for n, kept in enumerate(self.kept, 1))]
        spelled = words
        orders = zip(self.grams, self.probabilities, self.backoffs(), self.kept, strict=True)
        for order, (grams, probabilities, backoffs, kept) in enumerate(orders, 1):
            if order > 1:
                contexts, spelled = spelled[grams.contexts[kept]], np.empty(len(grams), object)
                spelled[kept] = contexts + (" " + words)[grams.words[kept]]
            rows = zip(
                _logs(probabilities[kept]), spelled[kept], _logs(backoffs[kept]), strict=True
            )
            lines += ["", f"\\{order}-grams:"]
            lines += [f"{p}\t{gram}\t{b}" if b else f"{p}\t{gram}" for p, gram, b in rows]
        return "\n".join([*lines, "", "\\end\\", ""]).encode()


def _count(tokens: np.ndarray, weights: np.ndarray, size: int, order: int) -> list[Grams]:
    root = np.zeros(size, np.intp)
    counts, masses = np.bincount(tokens, None, size), np.bincount(tokens, weights, size)
    grams = [Grams(root, root, np.arange(size), counts * (np.arange(size) != BEGIN), masses)]
    masses[BEGIN] = 0
    rows = tokens.astype(np.int64)  # the n-gram that ends at each token, or -1
    for _ in range(order - 1):
        ends = ((rows[:-1] >= 0) & (tokens[1:] != BEGIN)).nonzero()[0] + 1
        keys, found = np.unique(rows[ends - 1] * size + tokens[ends], return_inverse=True)
        suffixes = np.empty(len(keys), np.intp)
        suffixes[found] = rows[ends]
        counts, masses = np.bincount(found), np.bincount(found, weights[ends])
        grams.append(Grams(keys // size, suffixes, keys % size, counts, masses))
        rows.fill(-1)
        rows[ends] = found
    return grams


def _continuation_counts(grams: list[Grams]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Below the top order an n-gram counts once per distinct word before it, if it has any."""
    adjusted = [(grams[-1].counts, grams[-1].masses)]
    for higher, level in pairwise(reversed(grams)):
        counts = np.bincount(higher.suffixes, None, len(level))
        masses = np.bincount(higher.suffixes, higher.masses / higher.counts, len(level))
        adjusted.append(
            (np.where(counts, counts, level.counts), np.where(counts, masses, level.masses))
        )
    return adjusted[::-1]


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Chen and Goodman's estimates for counts of 0, 1, 2, and 3 or more."""
    times = np.arange(1, 4)
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not seen.all():
        return _DEFAULT_DISCOUNTS
    discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    return np.append(0, discounts) if (discounts > 0).all() else _DEFAULT_DISCOUNTS


def _logs(values: np.ndarray) -> list[float]:
    """Three decimals are a thousandth of a probability, and compress well."""
    logs = np.log10(values, out=np.full(len(values), _LOG_ZERO), where=values > 0)
    return logs.round(3).tolist()
