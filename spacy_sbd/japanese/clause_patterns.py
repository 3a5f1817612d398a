"""Clause-ending patterns (the paper's Table 1), over the roles of consecutive words."""

from enum import IntEnum
from functools import cache

import numpy as np

from .roles import Role, Trait


class Level(IntEnum):
    NONE = 0
    WEAK = 1
    STRONG = 2
    ABSOLUTE = 3


LEVEL_NAMES = (None, "weak", "strong", "absolute")

_ANY = tuple(Role)
_FINITE = (Role.BASIC_FORM, Role.POLITE, Role.PAST, Role.NEGATIVE)

# The word before last, the last word, the level, and whether the words alone settle it: the
# others are as common inside a clause, and count only before a mark or a pause. Later rows win.
_PATTERNS: tuple[tuple[tuple[Role, ...], tuple[Role, ...], Level, bool], ...] = (
    (_ANY, (Role.TE, Role.DE, Role.CONTINUATIVE), Level.WEAK, False),
    (_ANY, (Role.BECAUSE, Role.CONDITIONAL, Role.WHEN, Role.LINK), Level.WEAK, True),
    ((Role.TE,), (Role.MO, Role.CASE, Role.PARTICLE), Level.WEAK, False),
    ((Role.NOMINALIZER,), (Role.DE,), Level.WEAK, True),
    ((Role.NOMINALIZER,), (Role.NI,), Level.WEAK, False),
    (_ANY, (Role.BUT, Role.SHI), Level.STRONG, True),
    ((Role.BUT,), (Role.MO,), Level.STRONG, True),
    ((Role.POLITE_STEM,), (Role.TE,), Level.STRONG, True),
    (_ANY, (Role.BASIC_FORM, Role.POLITE, Role.PAST, Role.FINAL_PARTICLE), Level.ABSOLUTE, True),
    (_ANY, (Role.NEGATIVE,), Level.ABSOLUTE, False),
    ((Role.POLITE_STEM,), (Role.NEGATIVE,), Level.ABSOLUTE, True),
    ((*_FINITE, Role.FINAL_PARTICLE), (Role.QUOTE,), Level.ABSOLUTE, False),
    ((Role.POLITE, Role.PAST), (Role.WHEN,), Level.WEAK, True),
)


@cache
def _table() -> np.ndarray:
    table = np.zeros((2, len(Role), len(Role)), np.uint8)
    for before, last, level, settled in _PATTERNS:
        table[0][np.ix_(before, last)] = level
        table[1][np.ix_(before, last)] = settled
    return table


def match_endings(roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the gap before each word: the level of the pattern that ends there, and whether
    the words alone settle it."""
    levels, settled = _table()[:, np.roll(roles, 2), np.roll(roles, 1)]
    return levels, settled.astype(bool)


def label_clauses(
    roles: np.ndarray, traits: np.ndarray, after_comma: np.ndarray, starts_sentence: np.ndarray
) -> np.ndarray:
    """The `Level` before each spoken word of a text whose commas and sentences are known."""
    levels, settled = match_endings(roles)
    runs_on = traits & Trait.BOUND.value > 0
    linking = (levels > Level.NONE) & (levels < Level.ABSOLUTE)
    # In けどね the boundary is still けど's.
    tagged = np.roll(linking & settled & (roles == Role.FINAL_PARTICLE), 1)
    levels = np.where(tagged, np.roll(levels, 1), levels)
    inside = (linking | tagged) & (after_comma | (settled & ~runs_on))
    return np.where(starts_sentence | inside, levels, 0).astype(np.uint8)
