"""Where a subtitle's line may break, and what each place costs."""

import re
from typing import NamedTuple

import numpy as np

from ..doc.batch import word_table
from ..doc.extensions import CLAUSE, value_at
from ..japanese.lexicon import COLUMNS, norm_id
from ..japanese.phrasing import FINITE, HELPERS, LEAD_ON, NOUNS, STEMS, Cut, cut_kinds
from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS, Role, Trait
from ..splitting.result import SplitResult
from ..transcript.characters import to_codes

_KIND_COSTS = np.array([0, 1, 4, 8, 11, 14, 16, 30, 40, 60], float)
_CLAUSE_COSTS = {"weak": 1.0, "strong": 0.3, "absolute": 0.3}
# What the word before makes of a phrase boundary: は and が close a phrase; の and あの lead on.
_AFTER_TOPIC, _AFTER_PARTICLE, _AFTER_MODIFIER = 2.5, 3.0, 7.0
_NO_LINE_START = to_codes(
    STOPS
    + COMMAS
    + CLOSINGS
    + "〉》］]ー〜～…‥・.々んゃゅょっぁぃぅぇぉャュョッァィゥェォ\u3099\u309a"
)
_NO_LINE_END = to_codes(OPENINGS + "〈《［[")
# What Sudachi takes apart, although it is read as one: Next.js, 3,000, 〇・四, スミス・アンド.
_ONE_WORD = re.compile(
    r"[!-~]{2,}|[\d〇一二三四五六七八九十]+[・.．，][\d〇一二三四五六七八九十]+|[ァ-ー]{2,}"
)
_BRACKETED = re.compile(
    r"「[^「」]*」|『[^『』]*』|[（(][^()（）]*[)）]|【[^【】]*】|“[^“”]*”|《[^《》]*》"
)


class Breaks(NamedTuple):
    """(characters + 1,) the kind and cost of a break at each place in the written text."""

    kinds: np.ndarray
    costs: np.ndarray


def rate_breaks(result: SplitResult, columns: np.ndarray, width: int) -> Breaks:
    """Rate every place. `columns` is the display width before each, and `width` a line's."""
    text = result.edited.text
    codes = to_codes(text)
    kinds = np.full(len(codes) + 1, Cut.CHARACTER, np.uint8)
    costs = np.zeros(len(kinds))
    offsets, word_kinds, word_costs = _between_words(result)
    # Where a filler has gone, two gaps have become one: the later is about the word that follows.
    places = result.edited.place(offsets)
    kinds[places], costs[places] = word_kinds, word_costs
    # A comma that `punctuate` wrote is not among the Doc's words.
    commas = places[np.isin(codes[places - 1], to_codes(COMMAS)) & (word_kinds == Cut.PHRASE)]
    kinds[commas], costs[commas] = Cut.CLAUSE, costs[commas] - _AFTER_PARTICLE + 1
    least = np.zeros_like(kinds)
    for match in (*_ONE_WORD.finditer(text), *_BRACKETED.finditer(text)):
        start, end = match.span()
        if match.re is _ONE_WORD or columns[end] - columns[start] <= width:
            least[start + 1 : end] = Cut.WORD
    least[:-1][np.isin(codes, _NO_LINE_START)] = Cut.MARK
    least[1:][np.isin(codes, _NO_LINE_END)] = Cut.MARK
    np.maximum(kinds, least, out=kinds)
    # Among poor places, one that would have been good but for a title is still the best.
    poor = kinds > Cut.PHRASE
    costs[poor] = _KIND_COSTS[kinds[poor]] + costs[poor] / 4
    return Breaks(kinds, costs)


def usable_places(
    kinds: np.ndarray, columns: np.ndarray, ink: np.ndarray, width: int
) -> np.ndarray:
    """The good places, and as many poor ones as it takes to leave no run wider than a line.

    `ink` is like `columns`, but leaves out the spaces that would end a line.
    """
    chosen = kinds <= Cut.PHRASE
    for kind in range(Cut.LINK, len(Cut)):
        places = chosen.nonzero()[0]
        for run in (ink[places[1:]] - columns[places[:-1]] > width).nonzero()[0].tolist():
            inside = slice(places[run], places[run + 1])
            chosen[inside] = kinds[inside] <= kind
    return chosen.nonzero()[0]


def _between_words(result: SplitResult) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The offset, kind and cost of the gap before each word or mark but the first."""
    table = dict(zip(COLUMNS, word_table(result.doc).T.copy(), strict=True))
    offsets, kinds = table["length"].cumsum(dtype=np.int64)[:-1], cut_kinds(table)
    traits, norms = table["traits"], table["norm"]
    roles = table["role"] * (traits & Trait.SILENT.value == 0)
    before, opener = roles[:-1], (traits & Trait.FILLER.value > 0) | LEAD_ON[table["role"]]
    marked = traits[:-1] & (Trait.COMMA | Trait.STOP).value > 0
    topic = np.isin(before, (Role.CASE, Role.MO)) & ~np.isin(table["tag"][1:], HELPERS)
    costs = _KIND_COSTS[np.minimum(kinds, Cut.LINK)]
    costs[(before == Role.QUOTE) & (norms[1:] == norm_id("言う"))] *= 2  # っていう is nearly a word
    phrase = kinds == Cut.PHRASE
    costs[phrase & (traits[:-1] & Trait.PARTICLE.value > 0)] = _AFTER_PARTICLE
    costs[phrase & topic] = _AFTER_TOPIC
    modifies = (norms == norm_id("の")) | opener | (STEMS | FINITE)[roles]
    costs[phrase & modifies[:-1]] = _AFTER_MODIFIER
    # The comma of で、 or あの、 stands at the start of a clause, not at its end.
    costs[phrase & marked] = np.where(np.roll(opener, 1)[:-1], _AFTER_PARTICLE, 1)[phrase & marked]
    kinds[phrase & marked] = Cut.CLAUSE
    gaps = (phrase & ~opener[:-1] & ~NOUNS[before]).nonzero()[0]
    for gap, offset in zip(gaps.tolist(), offsets[gaps].tolist(), strict=True):
        if level := value_at(result.doc, CLAUSE, offset):
            kinds[gap], costs[gap] = Cut.CLAUSE, _CLAUSE_COSTS[level]
    return offsets, kinds, costs
