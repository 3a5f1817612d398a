"""Feature templates: conjunctions of what stands around a gap between two words.

A template is a few slots such as `word-1 pos+1`. A slot names a column and a position: -1 is the
word before the gap and +1 the word after it. A trailing letter names a view, and then only the
words in that view are counted. Gap `i` is the one before word `i`, so a column that describes
gaps, such as `pause`, is read at +1.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import zip_longest
from operator import iadd
from zlib import crc32

import numpy as np

from ...japanese.lexicon import COLUMNS
from ..words import REACH_AHEAD, VIEWS, WordTable

# Gaps hashed at a time: small enough to stay in the processor's cache.
_BLOCK = 512

_SLOT = re.compile(rf"([a-z_]+)([+-][1-4])([{VIEWS}]?)")


class Templates:
    """Turns the gaps of a `WordTable` into hashed features, one for each template."""

    def __init__(self, specs: Sequence[str], ahead: int = REACH_AHEAD) -> None:
        self.ahead = ahead  # how many words after the gap a view may look
        # Saved cubic models depend on this order.
        self.specs = sorted(specs, key=lambda spec: -len(spec.split()))

    def __len__(self) -> int:
        return len(self.specs)

    @cached_property
    def _plan(self) -> "_Plan":
        return _Plan(self.specs)

    @property
    def columns(self) -> list[str]:
        """Those that the templates read."""
        return self._plan.names

    def hashes(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """A 32-bit hash per template and gap. Its high bits are the well-mixed ones."""
        return np.hstack(list(self.indices(words, gaps, 32)))

    def indices(self, words: WordTable, gaps: np.ndarray, bits: int) -> Iterator[np.ndarray]:
        """Indices into a table of `2 ** bits` weights, as (templates, gaps) blocks of the gaps."""
        plan = self._plan
        table, rows = words.lexical, plan.lexical_rows
        if table is None or rows is None:
            table = np.array([words.columns[name] for name in plan.names], np.uint32)
            rows = plan.columns
        starts = rows * len(words.first) + plan.steps
        for start in range(0, max(len(gaps), 1), _BLOCK):
            block = gaps[start : start + _BLOCK]
            places = starts + block
            if viewed := len(plan.views):
                steps = plan.steps[-viewed:]
                found = words.positions(plan.views, steps, block, self.ahead)
                places[-viewed:] = starts[-viewed:] - steps + found
            values = table.take(places)
            values *= plan.factors
            hashes = reduce(iadd, values.take(plan.terms, 0))
            hashes += plan.seeds
            hashes >>= 32 - bits
            yield hashes

    def sums(self, weights: np.ndarray, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """For each gap, the sum of its features' whole-number weights."""
        blocks = self.indices(words, gaps, len(weights).bit_length() - 1)
        sums = [np.add.reduce(weights.take(rows, 0), 0, np.int32) for rows in blocks]
        return sums[0] if len(sums) == 1 else np.concatenate(sums)

    def rows(self, words: WordTable, gaps: np.ndarray, bits: int) -> np.ndarray:
        """The same indices as one (gaps, templates) array, for training."""
        return np.concatenate([block.T for block in self.indices(words, gaps, bits)]).view(np.int32)


class _Plan:
    """Reads each slot once, however many templates share it."""

    def __init__(self, specs: Sequence[str]) -> None:
        slots = sorted({slot for spec in specs for slot in spec.split()}, key=_parse)
        # A slot whose factor is 0 fills up the shorter templates.
        views, names, steps = zip(*map(_parse, [slots[0].rstrip(VIEWS), *slots]), strict=True)
        self.factors = np.insert(_odd_constants(slots), 0, 0, axis=0)
        self.names = list(dict.fromkeys(names))
        self.columns = np.array([[self.names.index(name)] for name in names])
        lexical = set(names) <= set(COLUMNS)
        self.lexical_rows = np.array([[COLUMNS.index(name)] for name in names]) if lexical else None
        self.steps = np.array(steps)[:, None]
        self.views = np.array([[VIEWS.index(view)] for view in views if view])
        members = [[slots.index(slot) + 1 for slot in spec.split()] for spec in specs]
        self.terms = np.array(list(zip_longest(*members, fillvalue=0)))
        self.seeds = _odd_constants([f"({spec})" for spec in specs])


def _parse(slot: str) -> tuple[str, str, int]:
    """A slot's view, column and step. Those with a view sort last."""
    match = _SLOT.fullmatch(slot)
    if match is None:
        raise ValueError(f"{slot!r} is not a feature slot such as 'word-1' or 'pos+2s'.")
    position = int(match[2])
    return match[3], match[1], position - (position > 0)


def _odd_constants(names: Sequence[str]) -> np.ndarray:
    # Squaring breaks the linearity of CRC, which would tie similar names together.
    mixed = [crc32(name.encode()) ** 2 * 0x9E3779B97F4A7C15 >> 48 for name in names]
    return np.array([[value & 0xFFFFFFFF | 1] for value in mixed], np.uint32)
