"""Feature templates: conjunctions of what stands around a gap between two words.

A template is a few slots such as `word-1 pos+1`. A slot names a column and a position: -1 is the
word before the gap and +1 the word after it. A trailing letter names a view, and then only the
words in that view are counted. Gap `i` is the one before word `i`, so a column that describes
gaps, such as `pause`, is read at +1.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from zlib import crc32

import numpy as np

# Blank words on each side of a talk, and so the farthest position.
PADDING = 4
# How many words a view may pass over. The reach ahead bounds the delay of a stream.
REACH_BACK, REACH_AHEAD = 16, 6
# Gaps hashed at a time: small enough to stay in the processor's cache.
_BLOCK = 1024

_SLOT = re.compile(r"([a-z_]+)([+-][1-4])([a-z]?)")


@dataclass
class Words:
    """The spoken words of one or more talks, with `PADDING` blank words around each."""

    columns: dict[str, np.ndarray]  # unsigned integers; 0 in the padding
    views: dict[str, np.ndarray]  # which words each view counts; True in the padding
    first: np.ndarray  # for each word, the index of its talk's first word
    gaps: np.ndarray  # the words that follow another of their talk
    _ranks: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.first)

    def positions(self, view: str, steps: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """The word at each step (0 is the word after the gap) from each gap."""
        if not view:
            return steps + gaps
        if view not in self._ranks:
            counted = self.views[view]
            self._ranks[view] = counted.nonzero()[0], counted.cumsum() - counted
        members, rank = self._ranks[view]
        found = members.take(steps + rank[gaps], mode="clip")
        distance = found - gaps
        return found * ((distance >= -REACH_BACK) & (distance < REACH_AHEAD))

    def count_before(self, counted: np.ndarray, gaps: np.ndarray, span: int) -> np.ndarray:
        """How many of the `span` words before each gap, in its own talk, are `counted`."""
        totals = counted.cumsum(dtype=np.int32)
        return totals[gaps - 1] - totals[np.maximum(gaps - span, self.first[gaps]) - 1]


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
        plan = self._plan
        positions = np.concatenate(
            [words.positions(view, steps, gaps) for view, steps in plan.steps.items()]
        )
        values = np.empty((len(plan.factors), len(gaps)), np.uint32)
        for name, rows, places in plan.reads:
            values[rows] = words.columns[name].take(positions.take(places, axis=0))
        values *= plan.factors
        hashes = values.take(plan.terms[0], axis=0)
        for slots in plan.terms[1:]:
            hashes[: len(slots)] += values.take(slots, axis=0)
        hashes += plan.seeds
        return hashes

    def indices(self, words: Words, gaps: np.ndarray, bits: int) -> Iterator[np.ndarray]:
        """Rows of a weight table of `bits` bits, per template and gap, a block of gaps at a time."""
        for start in range(0, max(len(gaps), 1), _BLOCK):
            hashes = self.hashes(words, gaps[start : start + _BLOCK])
            hashes >>= np.uint32(32 - bits)
            yield hashes

    def rows(self, words: Words, gaps: np.ndarray, bits: int) -> np.ndarray:
        """The same, whole, as one row per gap."""
        return np.concatenate([block.T for block in self.indices(words, gaps, bits)]).view(np.int32)


class _Plan:
    """Reads each slot once, however many templates share it."""

    def __init__(self, specs: Sequence[str]) -> None:
        slots = sorted({slot for spec in specs for slot in spec.split()}, key=_parse)
        parsed = [_parse(slot) for slot in slots]
        places = sorted({place for _, place in parsed})
        self.steps = {
            view: np.array([[step] for other, step in places if other == view])
            for view, _ in places
        }
        names = [name for name, _ in parsed]
        self.reads = [
            (
                name,
                slice(names.index(name), names.index(name) + names.count(name)),
                np.array([places.index(place) for other, place in parsed if other == name]),
            )
            for name in dict.fromkeys(names)
        ]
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
