"""What a text's marks, brackets and silences settle before a model decides."""

import re
from zlib import crc32

import numpy as np

from ..japanese.lexicon import NUMBER
from ..japanese.roles import Role, Trait, role_set
from ..models.boundary_model import FORBIDDEN, FORCED, FREE
from .batch import Batch

# How stops are taken: weighed against the words, always obeyed, or not seen.
MARK_RULES = ("judge", "trust", "ignore")
# A bracket that stays open for more characters is taken for a stray one. This bounds the delay
# of a stream, and lets a whole quoted speech be split.
MAX_QUOTATION = 200
_READING = re.compile("[一-龥々][（(][ぁ-ゖー]+")  # as in 明日（あした）

_ENDS = role_set(
    *(Role.POLITE, Role.PAST, Role.NEGATIVE, Role.FINAL_PARTICLE),
    *(Role.BASIC_FORM, Role.INTERJECTION),
)
# After an ending, other particles and auxiliaries open a sentence, as in ですから and でも.
_TAGS = role_set(Role.QUOTE, Role.FINAL_PARTICLE, Role.NOMINALIZER, Role.WHEN, Role.PAST)
_ABBREVIATIONS = [
    crc32(word.encode()) for word in "mr mrs ms dr prof st vs etc no inc co ltd vol ver".split()
]


def fixed_by_marks(batch: Batch, marks: str = "judge", *, model_judges: bool = False) -> np.ndarray:
    """(words,) FORCED, FREE or FORBIDDEN for the gap before each word.

    Under "judge" a 。 is FREE if the model has learned to weigh stops. Otherwise, like any ？, it
    is FORCED, unless it cuts a word or strands the next one. `add_evidence` must have run.
    """
    fixed = np.zeros(len(batch.words), np.int8)
    if len(batch.mark_offsets):
        stops = stop_gaps(batch)
        if marks == "trust":
            fixed[stops] = FORCED
        elif marks == "judge":
            asking = batch.marks[stops] & Trait.ASKING.value > 0
            _obey_plausible_stops(batch, stops[asking] if model_judges else stops, fixed)
            fixed[_after_english(batch, stops)] = FORCED
        fixed[protected_gaps(batch)] = FORBIDDEN
    fixed[batch.forced_words] = fixed[batch.firsts] = FORCED
    return fixed


def stop_gaps(batch: Batch) -> np.ndarray:
    """The gaps that hold 。, ？ or the like."""
    gaps = batch.words.gaps
    return gaps[batch.marks[gaps] & Trait.STOP.value > 0]


def _obey_plausible_stops(batch: Batch, stops: np.ndarray, fixed: np.ndarray) -> None:
    roles, traits = batch.words.columns["role"], batch.words.columns["traits"]
    bound, marks = traits[stops] & Trait.BOUND.value > 0, batch.marks[stops]
    stranded = bound & (~_ENDS[roles[stops - 1]] | _TAGS[roles[stops]])
    in_latin = (traits[stops - 1] & traits[stops] & Trait.LATIN.value > 0) & (
        marks & Trait.DOT.value > 0
    )
    in_word = marks & Trait.IN_WORD.value > 0
    fixed[stops] = np.where(stranded | in_latin | in_word, FREE, FORCED)
    fixed[stops[in_word & bound]] = FORBIDDEN


def _after_english(batch: Batch, stops: np.ndarray) -> np.ndarray:
    """The stops that end an English sentence, of which the models know nothing."""
    columns = batch.words.columns
    stops = stops[columns["traits"][stops - 1] & Trait.LATIN.value > 0]
    words = columns["word"][stops - 1]
    is_word = (columns["length"][stops - 1] > 1) & ~np.isin(words, [*_ABBREVIATIONS, NUMBER])
    leans = (columns["traits"][stops] & Trait.PARTICLE.value > 0) & (
        columns["role"][stops] != Role.DE
    )
    return stops[is_word & ~leans]


def protected_gaps(batch: Batch) -> np.ndarray:
    """(words,) whether the gap is inside an address or a quotation, where a stop ends nothing."""
    traits = batch.words.columns["traits"]
    protected = np.zeros(len(traits), bool)
    gaps = batch.marks.nonzero()[0]
    latin = traits[gaps - 1] & traits[gaps] & Trait.LATIN.value > 0
    protected[gaps[latin & (batch.marks[gaps] & (Trait.WIDE | Trait.BLANK).value == 0)]] = True
    for opening, closing in pair_brackets(batch.mark_offsets, batch.mark_traits)[0]:
        base = batch.bases[batch.bases.searchsorted(closing, "right") - 1]
        if opening >= max(base, closing - MAX_QUOTATION):
            first, after = batch.offsets.searchsorted([opening, closing])
            protected[first + 1 : after + bool(traits[after] & Trait.BOUND.value)] = True
            text = batch.text_of(int(batch.bases.searchsorted(base)))
            protected[first] |= bool(_READING.fullmatch(text, opening - base - 1, closing - base))
    return protected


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
