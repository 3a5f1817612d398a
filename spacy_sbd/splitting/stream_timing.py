"""When a gap has its look-ahead, and so when a stream's next run may release something."""

import re
from typing import NamedTuple

from ..japanese.analysis import analyse
from ..japanese.clause_patterns import Level, match_endings
from ..japanese.lexicon import LENGTH, ROLE, TRAITS
from ..japanese.roles import Trait

# Sudachi may still change a word until this many characters follow it. A kanji or a comma tells
# it more than a kana, and counts twice.
UNSETTLED = 6
_TELLING = re.compile("[一-龥、]")
# The most characters between two runs, since a sentence may end where no clause does.
_LONGEST_WAIT, _HELD_WAIT = 32, 8
# A run says little about the gaps this near the end of its text.
_UNSEEN = 2
_PARTING = (Trait.STOP | Trait.BLANK).value
AFTER_STOP = re.compile(r"(?<=[。？！])\w")


def settled_length(text: str) -> int:
    """How many characters of a growing text hold words that Sudachi will not change."""
    length, weight = len(text), 0
    while length and weight < UNSETTLED:
        length -= 1
        weight += 2 if _TELLING.match(text, length) else 1
    return length


class NextRun(NamedTuple):
    """What a run waits for. This decides only when sentences come, and never what they are.

    The fields are offsets in the talk.
    """

    seen: int  # the end of the last run's text
    likely: int | None  # a start that it found, which lacks only its look-ahead
    latest: int

    @classmethod
    def after(cls, seen: int, likely: int | None = None, *, held: bool = False) -> "NextRun":
        """`held` says that a start waits for something other than its look-ahead."""
        return cls(seen, likely, seen + (_HELD_WAIT if held else _LONGEST_WAIT))

    @property
    def first(self) -> int:
        """Where the text that `is_due` needs begins."""
        return max(self.seen - UNSETTLED, 0) if self.likely is None else self.likely

    def is_due(self, text: str, ahead: int, *, at_stops: bool) -> bool:
        """Whether the likely start, or else a new end of a clause, has `ahead` settled words.
        With `at_stops`, a word after a new stop is enough."""
        if self.first + len(text) >= self.latest:
            return True
        if at_stops and AFTER_STOP.search(text, self.seen - self.first):
            return True
        settled = settled_length(text)
        new = 0 if self.likely is not None else self.seen - _UNSEEN - self.first
        if settled < new + ahead:
            return False
        table = analyse(text).table()
        ends, traits = table[:, LENGTH].cumsum(), table[:, TRAITS]
        ready = ((traits & Trait.SILENT.value == 0) & (ends <= settled)).nonzero()[0]
        ready = ready[: max(len(ready) - ahead + 1, 0)]
        if self.likely is not None or not len(ready):
            return bool(len(ready))
        parts = match_endings(table[:, ROLE])[0] >= Level.STRONG
        parts &= traits & Trait.BOUND.value == 0
        parts[1:] |= traits[:-1] & _PARTING > 0
        ready = ready[ready > 0]
        return bool(parts[ready[ends[ready - 1] >= new]].any())
