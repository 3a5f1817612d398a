"""Where a sentence may be cut to fit a subtitle, and what each place costs."""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from spacy.attrs import TAG
from spacy.strings import get_string_id

from ..doc.batch import Batch
from ..doc.evidence import read_clauses
from ..japanese.lexicon import norm_id
from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS, Role, Trait
from ..splitting.result import SplitResult
from ..transcript.characters import to_codes


class Cut(IntEnum):
    """From best to worst. The kinds after PHRASE serve only where no line would fit otherwise."""

    SENTENCE = 0
    CLAUSE = 1
    PHRASE = 2
    WORD = 3  # inside a compound, or before a helping verb
    ENDING = 4  # before an auxiliary or a suffix
    PARTICLE = 5
    CHARACTER = 6
    MARK = 7  # a mark is parted from its word


def _norms(words: str) -> list[int]:
    return list(map(norm_id, words.split()))


_AFTER_NI = _norms("つく 就く 付く よる 因る 依る おく 於く 対する 関する とる 取る")  # について
_FORMAL_NOUNS = _norms("こと 事 もの 物 ため 為 わけ 訳 はず 筈 ところ 所 とき 時 方")
_KIND_COSTS = np.array([0, 0, 4, 9, 14, 30, 40, 60], float)
_CLAUSE_COSTS = np.array([0, 1.0, 0.3, 0.3])
# What the word before makes of a phrase boundary: は and が close a phrase, の leads on.
_AFTER_TOPIC, _AFTER_PARTICLE, _AFTER_MODIFIER, _AFTER_COMMA = 2.5, 3.0, 6.0, 1.0
_NO_LINE_START = to_codes(
    STOPS + COMMAS + CLOSINGS + "ー〜～…‥・.々ゃゅょっぁぃぅぇぉャュョッァィゥェォ\u3099\u309a"
)
_NO_LINE_END = to_codes(OPENINGS)
_DIGIT = r"[\d〇一二三四五六七八九十]"
_DECIMAL_POINT = re.compile(f"{_DIGIT}[・.．](?={_DIGIT})")
_HELPING_TAGS = np.array(
    [get_string_id(tag) for tag in ("動詞-非自立可能", "形容詞-非自立可能", "形状詞-助動詞語幹")],
    np.uint64,
)
_COUNTER_TAGS = np.array(
    [get_string_id(tag) for tag in ("名詞-数詞", "名詞-普通名詞-助数詞可能")], np.uint64
)
_PREDICATES = (Role.BASIC_FORM, Role.PAST, Role.NEGATIVE, Role.STEM, Role.CONTINUATIVE)


class Cuts(NamedTuple):
    """Places in order, the sentences' edges among them."""

    places: np.ndarray  # in the written text
    kinds: np.ndarray
    costs: np.ndarray


def find_cuts(talk: SplitResult, max_chars: int) -> Cuts:
    """The good places, and as many poor ones as it takes to leave no run over `max_chars`."""
    codes = to_codes(talk.edited.text)
    kinds = np.full(len(codes) + 1, Cut.CHARACTER, np.uint8)
    costs = np.full(len(codes) + 1, _KIND_COSTS[Cut.CHARACTER])
    offsets, word_kinds, word_costs = _between_words(talk)
    # Where a filler has gone, two gaps have become one: the later is about the word that follows.
    places = talk.edited.place(offsets)
    kinds[places], costs[places] = word_kinds, word_costs
    # A comma that `punctuate` wrote is not among the Doc's marks.
    commas = np.isin(codes[places - 1], to_codes(COMMAS)) & (word_kinds == Cut.PHRASE)
    kinds[places[commas]], costs[places[commas]] = Cut.CLAUSE, _AFTER_COMMA
    decimals = [point.end() for point in _DECIMAL_POINT.finditer(talk.edited.text)]
    kinds[decimals], costs[decimals] = Cut.CHARACTER, _KIND_COSTS[Cut.CHARACTER]
    parted = np.append(np.isin(codes, _NO_LINE_START), False)
    parted[1:] |= np.isin(codes, _NO_LINE_END)
    kinds[parted], costs[parted] = Cut.MARK, _KIND_COSTS[Cut.MARK]
    edges = np.array([(span.start, span.stop - 1) for span in talk.spans if span])
    for offsets in (talk.tokens.starts[edges[:, 0]], talk.tokens.ends[edges[:, 1]]):
        places = talk.edited.place(offsets)
        kinds[places], costs[places] = Cut.SENTENCE, 0.0
    chosen = kinds <= Cut.PHRASE
    for kind in range(Cut.WORD, len(Cut)):
        places = chosen.nonzero()[0]
        for run in (np.diff(places) > max_chars).nonzero()[0].tolist():
            inside = slice(places[run], places[run + 1])
            chosen[inside] = kinds[inside] <= kind
    places = chosen.nonzero()[0]
    return Cuts(places, kinds[places], costs[places])


def _between_words(talk: SplitResult) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The offset, kind and cost of each gap between two spoken words."""
    batch = Batch([talk.doc])
    gaps = batch.words.gaps[batch.tokens[batch.words.gaps] >= 0]
    roles, traits = batch.words.columns["role"], batch.words.columns["traits"]
    before, after = roles[gaps - 1], roles[gaps]
    tags = talk.doc.to_array(TAG)
    tag_before, tag_after = tags[batch.tokens[gaps] - 1], tags[batch.tokens[gaps]]
    marked = batch.marks[gaps] & (Trait.COMMA | Trait.STOP).value > 0
    levels = read_clauses(batch)[gaps]

    kinds = np.full(len(gaps), Cut.PHRASE, np.uint8)
    compound = np.isin(before, (Role.NOUN, Role.SUFFIX)) & np.isin(after, (Role.NOUN, Role.PREFIX))
    helped = np.isin(tag_after, _HELPING_TAGS) & ~np.isin(before, (Role.CASE, Role.PARTICLE))
    quoted = (before == Role.QUOTE) & np.isin(after, _PREDICATES)
    norms = batch.words.columns["norm"]
    set_phrase = (before == Role.NI) & np.isin(norms[gaps], _AFTER_NI)
    formal = np.isin(norms[gaps], _FORMAL_NOUNS) & (before != Role.INTERJECTION)
    joined = (compound | helped | quoted | set_phrase | formal) & (batch.marks[gaps] == 0)
    kinds[joined] = Cut.WORD
    kinds[marked | ((levels > 0) & ~joined)] = Cut.CLAUSE
    counted = (tag_before == _COUNTER_TAGS[0]) & np.isin(tag_after, _COUNTER_TAGS)
    kinds[counted | (before == Role.PREFIX) | (traits[gaps] & Trait.BOUND.value > 0)] = Cut.ENDING
    kinds[traits[gaps] & Trait.PARTICLE.value > 0] = Cut.PARTICLE

    costs = _KIND_COSTS[kinds]
    phrase, clause = kinds == Cut.PHRASE, kinds == Cut.CLAUSE
    costs[phrase & (traits[gaps - 1] & Trait.PARTICLE.value > 0)] = _AFTER_PARTICLE
    costs[phrase & np.isin(before, (Role.CASE, Role.MO))] = _AFTER_TOPIC
    genitive = np.isin(norms[gaps - 1], _norms("の"))
    modifies = genitive | np.isin(before, (Role.MODIFIER, *_PREDICATES))
    costs[phrase & modifies] = _AFTER_MODIFIER
    costs[clause] = np.where(levels > 0, _CLAUSE_COSTS[levels], _AFTER_COMMA)[clause]
    return batch.cuts[gaps] - batch.bases[0], kinds, costs
