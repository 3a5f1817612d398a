"""What the punctuation already in a text settles."""

import re

import numpy as np

from ..japanese.analysis import analyse
from ..japanese.roles import Role, Trait, role_set
from ..models.boundary_model import FORBIDDEN, FORCED
from .batch import Batch

# A bracket that stays open for more characters is taken for a stray one. This bounds the delay
# of a stream, and lets a whole quoted speech be split.
MAX_QUOTATION = 200
_READING = re.compile("[一-龥々][（(][ぁ-ゖー]+")  # as in 明日（あした）


_SURE_ENDS = role_set(Role.POLITE, Role.PAST, Role.NEGATIVE, Role.FINAL_PARTICLE)
_ENDS = _SURE_ENDS | role_set(Role.BASIC_FORM, Role.INTERJECTION)
# After an ending, other particles and auxiliaries open a sentence, as in ですから and でも.
_TAGS = role_set(Role.QUOTE, Role.FINAL_PARTICLE, Role.NOMINALIZER, Role.WHEN, Role.PAST)


def fixed_by_marks(batch: Batch) -> np.ndarray:
    """FORCED, FREE or FORBIDDEN for the gap before each word."""
    fixed = np.zeros(len(batch.words), np.int8)
    if len(batch.mark_offsets):
        _obey_stops(batch, fixed)
        _protect_addresses(batch, fixed)
        _protect_quotations(batch, fixed)
    fixed[batch.firsts] = FORCED
    return fixed


def _obey_stops(batch: Batch, fixed: np.ndarray) -> None:
    """A stop before a word that cannot open a sentence is left to the model to judge."""
    gaps = batch.words.gaps
    gaps = gaps[batch.marks[gaps] & Trait.STOP.value > 0]
    roles, traits = batch.words.columns["role"], batch.words.columns["traits"]
    before, after = roles[gaps - 1], roles[gaps]
    # Before a stop, Sudachi takes the ん of 思うんです for the one of ません.
    ended = _ENDS[before] & ((before != Role.NEGATIVE) | (roles[gaps - 2] != Role.BASIC_FORM))
    stranded = (traits[gaps] & Trait.BOUND.value > 0) & (~ended | _TAGS[after])
    in_latin = (traits[gaps - 1] & traits[gaps] & Trait.LATIN.value > 0) & (
        batch.marks[gaps] & Trait.DOT.value > 0
    )
    fixed[gaps[~stranded & ~in_latin]] = FORCED
    for gap in gaps[~_SURE_ENDS[before]].tolist():
        if _cuts_a_word(batch, gap):
            fixed[gap] = FORBIDDEN if traits[gap] & Trait.BOUND.value else 0


def _cuts_a_word(batch: Batch, gap: int) -> bool:
    """Whether the words on both sides become one word of the dictionary without the stop."""
    owner = int(batch.firsts.searchsorted(gap, "right")) - 1
    lengths = batch.words.columns["length"]
    near = range(max(gap - 2, batch.firsts[owner]), min(gap + 3, batch.ends[owner]))
    text = batch.text_of(owner)
    starts = batch.offsets[near] - batch.bases[owner]
    surfaces = [text[start : start + n] for start, n in zip(starts, lengths[near], strict=True)]
    place = sum(map(len, surfaces[: gap - near.start]))
    joined = analyse("".join(surfaces))
    ends = joined.lengths().cumsum()
    word = joined.entries()[ends.searchsorted(place)]
    return (
        place not in ends and word.reading != word.surface.lower() and not word.tag.endswith("数詞")
    )


def _protect_addresses(batch: Batch, fixed: np.ndarray) -> None:
    """Unspaced ASCII marks between Latin words, as in a URL, end nothing."""
    gaps = batch.marks.nonzero()[0]
    traits = batch.words.columns["traits"]
    latin = traits[gaps - 1] & traits[gaps] & Trait.LATIN.value > 0
    fixed[gaps[latin & (batch.marks[gaps] & (Trait.WIDE | Trait.BLANK).value == 0)]] = FORBIDDEN


def _protect_quotations(batch: Batch, fixed: np.ndarray) -> None:
    bound = batch.words.columns["traits"] & Trait.BOUND.value > 0
    for opening, closing in pair_brackets(batch.mark_offsets, batch.mark_traits)[0]:
        base = batch.bases[batch.bases.searchsorted(closing, "right") - 1]
        if opening >= max(base, closing - MAX_QUOTATION):
            first, after = batch.offsets.searchsorted([opening, closing])
            fixed[first + 1 : after + bound[after]] = FORBIDDEN
            text = batch.text_of(int(batch.bases.searchsorted(base)))
            if _READING.fullmatch(text, opening - base - 1, closing - base):
                fixed[first] = FORBIDDEN


def pair_brackets(
    offsets: np.ndarray, traits: np.ndarray
) -> tuple[list[tuple[int, int]], list[int]]:
    """The offsets of each pair of brackets among these marks, and of those that stay open."""
    brackets = traits & (Trait.OPENING | Trait.CLOSING).value > 0
    pairs, opened = [], []
    for offset, bracket in zip(offsets[brackets].tolist(), traits[brackets].tolist(), strict=True):
        if bracket & Trait.OPENING.value:
            opened.append(offset)
        elif opened:
            pairs.append((opened.pop(), offset))
    return pairs, opened
