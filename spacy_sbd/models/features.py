"""Feature templates: conjunctions of what stands around a gap between two words.

A template is a few slots such as `word-1 pos+1`. A slot names a column and a position: -1 is the
word before the gap and +1 the word after it. A trailing letter names a view, and then only the
words in that view are counted. Gap `i` is the one before word `i`, so a column that describes
gaps, such as `pause`, is read at +1.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

# Blank words on each side of a talk, and so the farthest position.
PADDING = 4
# How many words a view may pass over. The reach ahead bounds the delay of a stream.
REACH_BACK, REACH_AHEAD = 16, 6
# Words other than fillers; content words; particles.
VIEWS = "scp"
# Gaps hashed at a time: small enough to stay in the processor's cache.
_BLOCK = 1024

_SLOT = re.compile(rf"([a-z_]+)([+-][1-4])([{VIEWS}]?)")


@dataclass
class Words:
    """The spoken words of one or more talks, with `PADDING` blank words around each."""

    columns: dict[str, np.ndarray]  # unsigned integers; 0 in the padding
    views: dict[str, np.ndarray]  # which words each view counts; True in the padding
    first: np.ndarray  # for each word, the index of its talk's first word
    gaps: np.ndarray  # the words that follow another of their talk

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def _ranking(self) -> tuple[np.ndarray, np.ndarray]:
        """The words of each view, one view after another, and each gap's place among them."""
        counted = np.array([self.views[view] for view in VIEWS])
        ranks = counted.cumsum(dtype=np.int32) - counted.ravel()
        return counted.nonzero()[1].astype(np.int32), ranks

    def positions(self, views: np.ndarray, steps: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """For each view's number and step (0 is the word after the gap), the word from each gap."""
        members, ranks = self._ranking
        found = members.take(ranks.take(views * len(self) + gaps) + steps)
        distance = found - gaps
        return found * ((distance >= -REACH_BACK) & (distance < REACH_AHEAD))

    def count_before(self, counted: np.ndarray, gaps: np.ndarray, span: int) -> np.ndarray:
        """How many of the `span` words before each gap, in its own talk, are `counted`."""
        totals = counted.cumsum(axis=-1, dtype=np.int32)
        starts = np.maximum(gaps - span, self.first[gaps])
        return totals.take(gaps - 1, axis=-1) - totals.take(starts - 1, axis=-1)


class Templates:
    def __init__(self, specs: Sequence[str]) -> None:
        # The longest come first, so that each further slot is added to a prefix of the rows.
        self.specs = sorted(specs, key=lambda spec: -len(spec.split()))

    def __len__(self) -> int:
        return len(self.specs)

    @cached_property
    def _plan(self) -> "_Plan":
        return _Plan(self.specs)

    def hashes(self, words: Words, gaps: np.ndarray) -> np.ndarray:
        """A 32-bit hash per template and gap. Its high bits are the well-mixed ones."""
        return np.hstack(list(self.indices(words, gaps, 32)))

    def indices(self, words: Words, gaps: np.ndarray, bits: int) -> Iterator[np.ndarray]:
        """Rows of a table of `bits` bits, per template and gap, a block of gaps at a time."""
        plan = self._plan
        table = np.array([words.columns[name] for name in plan.names], np.uint32)
        column_starts = plan.columns * table.shape[1]
        for start in range(0, max(len(gaps), 1), _BLOCK):
            block = gaps[start : start + _BLOCK]
            positions = plan.steps + block
            if len(plan.views):
                viewed = plan.steps[-len(plan.views) :]
                positions[-len(viewed) :] = words.positions(plan.views, viewed, block)
            values = table.take(positions.take(plan.places, axis=0) + column_starts)
            values *= plan.factors
            hashes = values.take(plan.terms[0], axis=0)
            for slots in plan.terms[1:]:
                hashes[: len(slots)] += values.take(slots, axis=0)
            hashes += plan.seeds
            hashes >>= 32 - bits
            yield hashes

    def sums(self, weights: np.ndarray, words: Words, gaps: np.ndarray) -> np.ndarray:
        """For each gap, the sum of its features' whole-number weights."""
        blocks = self.indices(words, gaps, len(weights).bit_length() - 1)
        sums = [np.add.reduce(weights.take(rows, axis=0), 0, np.int32) for rows in blocks]
        return sums[0] if len(sums) == 1 else np.concatenate(sums)

    def rows(self, words: Words, gaps: np.ndarray, bits: int) -> np.ndarray:
        """The same, whole, as one row per gap."""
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
