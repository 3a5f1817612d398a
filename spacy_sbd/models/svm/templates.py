"""Feature templates: conjunctions of what stands around a gap between two words.

A template is a few slots such as `word-1 pos+1`. A slot names a column and a position: -1 is the
word before the gap and +1 the word after it. A trailing letter names a view, and then only the
words in that view are counted. Gap `i` is the one before word `i`, so a column that describes
gaps, such as `pause`, is read at +1.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from ..words import REACH_AHEAD, VIEWS, WordTable

# Gaps hashed at a time: small enough to stay in the processor's cache.
_BLOCK = 1024

_SLOT = re.compile(rf"([a-z_]+)([+-][1-4])([{VIEWS}]?)")


class Templates:
    """Turns the gaps of a `WordTable` into hashed features, one for each template."""

    def __init__(self, specs: Sequence[str], ahead: int = REACH_AHEAD) -> None:
        self.ahead = ahead  # how many words after the gap a view may look
        # The longest come first, so that each further slot is added to a prefix of the rows.
        self.specs = sorted(specs, key=lambda spec: -len(spec.split()))

    def __len__(self) -> int:
        return len(self.specs)

    @cached_property
    def _plan(self) -> "_Plan":
        return _Plan(self.specs)

    def hashes(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """A 32-bit hash per template and gap. Its high bits are the well-mixed ones."""
        return np.hstack(list(self.indices(words, gaps, 32)))

    def indices(self, words: WordTable, gaps: np.ndarray, bits: int) -> Iterator[np.ndarray]:
        """Indices into a table of `2 ** bits` weights, as (templates, gaps) blocks of the gaps."""
        plan = self._plan
        table = np.array([words.columns[name] for name in plan.names], np.uint32)
        column_starts = plan.columns * table.shape[1]
        for start in range(0, max(len(gaps), 1), _BLOCK):
            block = gaps[start : start + _BLOCK]
            positions = plan.steps + block
            if len(plan.views):
                viewed = plan.steps[-len(plan.views) :]
                positions[-len(viewed) :] = words.positions(plan.views, viewed, block, self.ahead)
            values = table.take(positions.take(plan.places, axis=0) + column_starts)
            values *= plan.factors
            hashes = values.take(plan.terms[0], axis=0)
            for slots in plan.terms[1:]:
                hashes[: len(slots)] += values.take(slots, axis=0)
            hashes += plan.seeds
            hashes >>= 32 - bits
            yield hashes

    def sums(self, weights: np.ndarray, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """For each gap, the sum of its features' whole-number weights."""
        blocks = self.indices(words, gaps, len(weights).bit_length() - 1)
        sums = [np.add.reduce(weights.take(rows, axis=0), 0, np.int32) for rows in blocks]
        return sums[0] if len(sums) == 1 else np.concatenate(sums)

    def rows(self, words: WordTable, gaps: np.ndarray, bits: int) -> np.ndarray:
        """The same indices as one (gaps, templates) array, for training."""
        return np.concatenate([block.T for block in self.indices(words, gaps, bits)]).view(np.int32)


class _Plan:
    """Reads each slot once, however many templates share it."""

    def __init__(self, specs: Sequence[str]) -> None:
        slots = sorted({slot for spec in specs for slot in spec.split()}, key=_parse)
        parsed = [_parse(slot) for slot in slots]
        places = sorted({place for _, place in parsed})
        self.steps = np.array([[step] for _, step in places])
        self.views = np.array([[VIEWS.index(view)] for view, _ in places if view])
        self.names = list(dict.fromkeys(name for name, _ in parsed))
        self.columns = np.array([[self.names.index(name)] for name, _ in parsed])
        self.places = np.array([places.index(place) for _, place in parsed])
        members = [[slots.index(slot) for slot in spec.split()] for spec in specs]
        self.terms = [
            np.array([row[depth] for row in members if len(row) > depth])
            for depth in range(len(members[0]))
        ]
        self.factors = _odd_constants(slots)
        self.seeds = _odd_constants([f"({spec})" for spec in specs])


def _parse(slot: str) -> tuple[str, tuple[str, int]]:
    match = _SLOT.fullmatch(slot)
    if match is None:
        raise ValueError(f"{slot!r} is not a feature slot such as 'word-1' or 'pos+2s'.")
    position = int(match[2])
    return match[1], (match[3], position - (position > 0))


def _odd_constants(names: Sequence[str]) -> np.ndarray:
    # Squaring breaks the linearity of CRC, which would tie similar names together.
    mixed = [crc32(name.encode()) ** 2 * 0x9E3779B97F4A7C15 >> 48 for name in names]
    return np.array([[value & 0xFFFFFFFF | 1] for value in mixed], np.uint32)
