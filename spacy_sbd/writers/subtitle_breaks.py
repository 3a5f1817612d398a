"""Where a subtitle's line may break, and what each place costs."""

import re
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..doc.batch import word_table
from ..doc.extensions import CLAUSE, value_at
from ..japanese.lexicon import COLUMNS, norm_id
from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS, Role, Trait, role_set
from ..splitting.result import SplitResult
from ..transcript.characters import to_codes


class Cut(IntEnum):
    """From best to worst. The kinds after PHRASE serve only where no line would fit otherwise."""

    SENTENCE = 0
    CLAUSE = 1
    PHRASE = 2
    LINK = 3  # in a compound noun or a set phrase: 定例|会議, に|ついて, と|思う
    HELPER = 4  # before a helping verb: して|いる, なければ|ならない
    WORD = 5  # in what is read as one word, or in a title: 提出|して, 取り|組む, 前|年度
    ENDING = 6  # before an auxiliary or a suffix
    PARTICLE = 7
    CHARACTER = 8
    MARK = 9  # a mark is parted from its word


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


def _norms(words: str) -> list[int]:
    return list(map(norm_id, words.split()))


def _tags(tags: str) -> list[int]:
    return [crc32(tag.encode()) for tag in tags.split()]


_AFTER_NI = _norms(  # について, によって
    "つく 就く 付く よる 因る 依る おく 於く 対する 関する とる 取る 向ける 基づく 渡る 伴う 応ずる"
)
_FORMAL_NOUNS = _norms("こと 事 もの 物 ため 為 わけ 訳 はず 筈 ところ 所 とき 時 方 風 ふう 感じ")
_AFTER_CONDITION = _norms(
    "成る 行く いける 無い 良い 知れる 駄目"
)  # なければならない, かもしれない
_LIKENESSES = _tags("形状詞-助動詞語幹 名詞-助動詞語幹")  # よう, みたい, そう
_HELPERS = _LIKENESSES + _tags("動詞-非自立可能 形容詞-非自立可能")
_VERBS = _tags("動詞-一般 動詞-非自立可能")
_PRONOUN, _ADVERBIAL = _tags("代名詞 名詞-普通名詞-副詞可能")
_NUMERAL, _COUNTER = _tags("名詞-数詞 名詞-普通名詞-助数詞可能")
_NOUNS = role_set(Role.NOUN, Role.SUFFIX)
_STEMS = role_set(Role.STEM, Role.CONTINUATIVE)
_FINITE = role_set(Role.BASIC_FORM, Role.PAST, Role.NEGATIVE)
_TAKE_HELPERS = _STEMS | role_set(Role.TE, Role.DE, Role.LINK)
_LEAD_TO_HELPERS = role_set(Role.NI, Role.QUOTE, Role.MO, Role.MODIFIER, Role.CONDITIONAL)
_LEAD_ON = role_set(Role.MODIFIER, Role.CONJUNCTION, Role.INTERJECTION)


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
    traits, tags, norms = table["traits"], table["tag"], table["norm"]
    offsets = table["length"].cumsum(dtype=np.int64)[:-1]

    def has(trait: Trait) -> np.ndarray:
        return traits & trait.value > 0

    silent, opener = has(Trait.SILENT), has(Trait.FILLER) | _LEAD_ON[table["role"]]
    roles = table["role"] * ~silent
    before, after = roles[:-1], roles[1:]
    noun = (_NOUNS[roles] & ~np.isin(tags, (_PRONOUN, _ADVERBIAL)) & ~opener)[:-1]
    kanji = _NOUNS[roles] & (table["ending"] == crc32(b"kanji")) & (tags != _PRONOUN)
    compound = kanji[:-1] & kanji[1:]
    verb, helper = np.isin(tags, _VERBS), np.isin(tags, _HELPERS)[1:]
    stem, predicate = _STEMS[before], (_STEMS | _FINITE)[after]
    # てはいけない, でもない, かもしれない, なければならない, ないといけない
    topic = np.isin(before, (Role.CASE, Role.MO))
    condition = np.isin(before, (Role.CONDITIONAL, Role.WHEN, Role.MO))
    condition[1:] |= topic[1:] & np.isin(before[:-1], (Role.TE, Role.DE))

    kinds = np.full(len(offsets), Cut.PHRASE, np.uint8)
    kinds[
        compound
        | (noun & ~opener[1:] & ~silent[1:])
        | (stem & verb[:-1] & ~opener[1:])
        | (helper & _LEAD_TO_HELPERS[before])
        | (np.isin(tags[1:], _LIKENESSES) & ~silent[:-1])
        | ((before == Role.QUOTE) & predicate)
        | ((before == Role.NI) & np.isin(norms[1:], _AFTER_NI))
        | (np.isin(norms[1:], _FORMAL_NOUNS) & ~silent[:-1] & (before != Role.INTERJECTION))
        | (has(Trait.BLANK)[:-1] & has(Trait.LATIN)[1:] & ~np.roll(silent, 1)[:-1])
    ] = Cut.LINK
    kinds[(helper & _TAKE_HELPERS[before]) | (condition & np.isin(norms[1:], _AFTER_CONDITION))] = (
        Cut.HELPER
    )
    single = table["length"] == 1
    kinds[
        (helper & noun) | (stem & verb[:-1] & predicate) | (compound & (single[:-1] | single[1:]))
    ] = Cut.WORD
    counted = (tags[:-1] == _NUMERAL) & np.isin(tags[1:], (_NUMERAL, _COUNTER))
    trailing = (silent & ~has(Trait.LEADING))[1:]
    kinds[counted | trailing | (before == Role.PREFIX) | has(Trait.BOUND)[1:]] = Cut.ENDING
    kinds[has(Trait.PARTICLE)[1:] | has(Trait.LEADING)[:-1]] = Cut.PARTICLE
    marked = has(Trait.COMMA | Trait.STOP)[:-1] & ~trailing
    kinds[marked] = np.minimum(kinds[marked], Cut.LINK)

    costs = _KIND_COSTS[np.minimum(kinds, Cut.LINK)]
    costs[(before == Role.QUOTE) & (norms[1:] == norm_id("言う"))] *= 2  # っていう is nearly a word
    phrase = kinds == Cut.PHRASE
    costs[phrase & has(Trait.PARTICLE)[:-1]] = _AFTER_PARTICLE
    costs[phrase & topic & ~helper] = _AFTER_TOPIC
    modifies = (norms == norm_id("の")) | opener | (_STEMS | _FINITE)[roles]
    costs[phrase & modifies[:-1]] = _AFTER_MODIFIER
    # The comma of で、 or あの、 stands at the start of a clause, not at its end.
    costs[phrase & marked] = np.where(np.roll(opener, 1)[:-1], _AFTER_PARTICLE, 1)[phrase & marked]
    kinds[phrase & marked] = Cut.CLAUSE
    gaps = (phrase & ~opener[:-1] & ~_NOUNS[before]).nonzero()[0]
    for gap, offset in zip(gaps.tolist(), offsets[gaps].tolist(), strict=True):
        if level := value_at(result.doc, CLAUSE, offset):
            kinds[gap], costs[gap] = Cut.CLAUSE, _CLAUSE_COSTS[level]
    return offsets, kinds, costs
