"""The paper's P(X|Y): the gaps at which the language model may put a boundary."""

import numpy as np

from ...japanese.clause_patterns import Level, match_endings
from ...japanese.roles import Role, Trait, role_set
from ..gap_evidence import Evidence
from ..words import WordTable

# Sudachi takes the first word of でも, だから or というのは for a particle or an auxiliary, so only
# some of those can be ruled out as the start of a sentence.
_NEVER_FIRST = role_set(
    *(Role.SUFFIX, Role.CONTINUATIVE, Role.POLITE_STEM, Role.PAST, Role.NEGATIVE),
    *(Role.FINAL_PARTICLE, Role.NOMINALIZER, Role.NI, Role.MO, Role.BUT, Role.SHI),
    *(Role.BECAUSE, Role.WHEN, Role.LINK, Role.CASE),
)
_OPENERS = role_set(Role.DE, Role.CONJUNCTION, Role.INTERJECTION)
# Endings that the patterns lack: responses such as はい and そう, and a mistagged か or でしょ.
_LOOSE_ENDS = role_set(Role.INTERJECTION, Role.MODIFIER, Role.PARTICLE, Role.STEM)


def match_candidates(roles: np.ndarray, traits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the gap before each word: whether a sentence could end there (paper, section 3), and
    whether it could without a pause."""
    levels, settled = match_endings(roles)
    bound = traits & Trait.BOUND.value > 0
    matched = (levels > Level.NONE) | _OPENERS[roles] | (_LOOSE_ENDS[np.roll(roles, 1)] & ~bound)
    settled &= (levels >= Level.STRONG) & (roles != Role.DE)
    return matched & ~(bound & _NEVER_FIRST[roles]), settled


PAUSE_RULES = ("always", "never", "conditional")


def find_candidates(words: WordTable, pause_rule: str) -> np.ndarray:
    """The gaps at which the paper's P(X|Y) is 1. An unknown pause rules nothing out."""
    columns = words.columns
    matched, settled = match_candidates(columns["role"], columns["traits"])
    if pause_rule != "never":
        paused = (columns["pause"] == 0) | (columns["cues"] & Evidence.SILENCE.value > 0)
        matched &= paused | settled if pause_rule == "conditional" else paused
    return words.gaps[matched[words.gaps]]
