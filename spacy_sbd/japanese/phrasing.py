"""How tightly neighbouring words hold together: where a line may break, or a comma stand."""

from collections.abc import Mapping
from enum import IntEnum
from zlib import crc32

import numpy as np

from .lexicon import norm_id
from .roles import Role, Trait, role_set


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
_APPROXIMATIONS = _norms("一寸 ちょっと 少し 余り 程 近く 弱 強 半")  # 2年ちょっと
_LIKENESSES = _tags("形状詞-助動詞語幹 名詞-助動詞語幹")  # よう, みたい, そう
HELPERS = _LIKENESSES + _tags("動詞-非自立可能 形容詞-非自立可能")
_VERBS = _tags("動詞-一般 動詞-非自立可能")
_PRONOUN, _ADVERBIAL = _tags("代名詞 名詞-普通名詞-副詞可能")
_NUMERAL, _COUNTER = _tags("名詞-数詞 名詞-普通名詞-助数詞可能")
NOUNS = role_set(Role.NOUN, Role.SUFFIX)
STEMS = role_set(Role.STEM, Role.CONTINUATIVE)
FINITE = role_set(Role.BASIC_FORM, Role.PAST, Role.NEGATIVE)
_TAKE_HELPERS = STEMS | role_set(Role.TE, Role.DE, Role.LINK)
_LEAD_TO_HELPERS = role_set(Role.NI, Role.QUOTE, Role.MO, Role.MODIFIER, Role.CONDITIONAL)
LEAD_ON = role_set(Role.MODIFIER, Role.CONJUNCTION, Role.INTERJECTION)


def cut_kinds(table: Mapping[str, np.ndarray]) -> np.ndarray:
    """(words - 1,) the `Cut` before each word or mark but the first, from its lexicon columns."""
    traits, tags, norms = table["traits"], table["tag"], table["norm"]

    def has(trait: Trait) -> np.ndarray:
        return traits & trait.value > 0

    silent, opener = has(Trait.SILENT), has(Trait.FILLER) | LEAD_ON[table["role"]]
    roles = table["role"] * ~silent
    before, after = roles[:-1], roles[1:]
    noun = (NOUNS[roles] & ~np.isin(tags, (_PRONOUN, _ADVERBIAL)) & ~opener)[:-1]
    kanji = NOUNS[roles] & (table["ending"] == crc32(b"kanji")) & (tags != _PRONOUN)
    compound = kanji[:-1] & kanji[1:]
    verb, helper = np.isin(tags, _VERBS), np.isin(tags, HELPERS)[1:]
    stem, predicate = STEMS[before], (STEMS | FINITE)[after]
    # てはいけない, でもない, かもしれない, なければならない, ないといけない
    topic = np.isin(before, (Role.CASE, Role.MO))
    condition = np.isin(before, (Role.CONDITIONAL, Role.WHEN, Role.MO))
    condition[1:] |= topic[1:] & np.isin(before[:-1], (Role.TE, Role.DE))

    kinds = np.full(len(before), Cut.PHRASE, np.uint8)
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
    counted[1:] |= (tags[:-2] == _NUMERAL) & NOUNS[before[1:]] & np.isin(norms[2:], _APPROXIMATIONS)
    trailing = (silent & ~has(Trait.LEADING))[1:]
    kinds[counted | trailing | (before == Role.PREFIX) | has(Trait.BOUND)[1:]] = Cut.ENDING
    kinds[has(Trait.PARTICLE)[1:] | has(Trait.LEADING)[:-1]] = Cut.PARTICLE
    marked = has(Trait.COMMA | Trait.STOP)[:-1] & ~trailing
    kinds[marked] = np.minimum(kinds[marked], Cut.LINK)
    return kinds
