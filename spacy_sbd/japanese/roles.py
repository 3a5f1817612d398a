"""What a word does at the edge of a clause, from its Sudachi analysis."""

import re
from enum import IntEnum, IntFlag, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from .filler_words import is_hesitation


class Entry(NamedTuple):
    """One word as Sudachi analyses it."""

    surface: str
    tag: str
    conjugation_type: str
    conjugation_form: str
    lemma: str
    norm: str
    reading: str


class Role(IntEnum):
    """The part that a word can play at the end of a clause. Each word has one."""

    NONE = 0
    NOUN = auto()
    MODIFIER = auto()
    PREFIX = auto()
    SUFFIX = auto()
    CONJUNCTION = auto()
    INTERJECTION = auto()
    BASIC_FORM = auto()  # a verb, adjective or auxiliary that can end a sentence
    CONTINUATIVE = auto()
    CONDITIONAL = auto()  # たら, なら, ば
    STEM = auto()  # any other form of a predicate
    POLITE = auto()  # です, ます, でしょう
    POLITE_STEM = auto()  # でし, まし, ませ
    PAST = auto()
    NEGATIVE = auto()
    FINAL_PARTICLE = auto()
    NOMINALIZER = auto()  # の, ん
    DE = auto()
    NI = auto()
    MO = auto()
    TE = auto()
    BUT = auto()  # けど, けれど, conjunctive が
    SHI = auto()
    BECAUSE = auto()  # conjunctive から
    WHEN = auto()  # conjunctive と
    QUOTE = auto()  # quoting と, って
    LINK = auto()  # other conjunctive particles, and たり
    CASE = auto()  # は, が, を
    PARTICLE = auto()


class Trait(IntFlag):
    """Properties of a word that are tested in bulk."""

    STOP = auto()
    DOT = auto()  # a stop that abbreviations and addresses have too
    COMMA = auto()
    OPENING = auto()
    CLOSING = auto()
    LEADING = auto()  # a mark that goes with the word after it
    SPACE = auto()
    LINE = auto()
    SILENT = auto()  # any mark or white space: not a spoken word
    BLANK = auto()  # white space alone
    FILLER = auto()
    BOUND = auto()  # a particle, auxiliary or suffix: it leans on the word before
    PARTICLE = auto()
    POLITE = auto()
    CASUAL = auto()
    ASKING = auto()
    LATIN = auto()
    WIDE = auto()  # a mark outside ASCII
    IN_WORD = auto()  # a stop that cuts a word in two; never in the lexicon itself


PAUSING = np.uint32(Trait.STOP | Trait.COMMA)

STOPS = "。｡．？?！!‼⁉"
COMMAS = "、､，,"
OPENINGS = "「『（(“｢【"
CLOSINGS = "」』）)”｣】"
_LEADING = OPENINGS + "〈《［[〔‘#＃@＠¥￥$＄"

_BY_CLASS = {
    "接頭辞": Role.PREFIX,
    "接尾辞": Role.SUFFIX,
    "接続詞": Role.CONJUNCTION,
    "感動詞": Role.INTERJECTION,
    "副詞": Role.MODIFIER,
    "連体詞": Role.MODIFIER,
}
_CONJUNCTIVE = {
    "て": Role.TE,
    "で": Role.TE,
    "けれど": Role.BUT,
    "けど": Role.BUT,
    "が": Role.BUT,
    "し": Role.SHI,
    "から": Role.BECAUSE,
    "さかい": Role.BECAUSE,
    "と": Role.WHEN,
    "ば": Role.CONDITIONAL,
}
_PARTICLES = {
    "で": Role.DE,
    "に": Role.NI,
    "も": Role.MO,
    "と": Role.QUOTE,
    "って": Role.QUOTE,
    "たり": Role.LINK,
    "は": Role.CASE,
    "が": Role.CASE,
    "を": Role.CASE,
}
_FINITE_FORMS = ("終止形", "連体形", "命令形", "意志推量形")
_QUESTION_WORDS = frozenset(
    "何 誰 何時 何処 何方 何れ どの どう どんな 何故 幾ら 幾 如何 どっち".split()
)
_SPOKEN = re.compile(r"[^\W_]|[%％]")
# Plain numbers, since arithmetic on flags is slow.
_FILLER, _CASUAL, _ASKING, _LATIN = map(
    int, (Trait.FILLER, Trait.CASUAL, Trait.ASKING, Trait.LATIN)
)


def role_set(*roles: Role) -> np.ndarray:
    """A table, indexed by role, that is True for these."""
    return np.isin(np.arange(len(Role)), roles)


def role_of(entry: Entry) -> Role:
    if entry.tag.startswith("助詞"):
        if entry.tag == "助詞-接続助詞":
            return _CONJUNCTIVE.get(entry.norm, Role.LINK)
        if entry.tag == "助詞-終助詞":
            return Role.FINAL_PARTICLE
        if entry.tag == "助詞-準体助詞":
            return Role.NOMINALIZER
        return _PARTICLES.get(entry.norm, Role.PARTICLE)
    if entry.conjugation_form:
        return _predicate_role(entry)
    return _BY_CLASS.get(entry.tag.partition("-")[0], Role.NOUN)


def _predicate_role(entry: Entry) -> Role:
    form, kind = entry.conjugation_form, entry.conjugation_type
    finite = form.startswith(_FINITE_FORMS)
    if kind in ("助動詞-デス", "助動詞-マス"):
        return Role.POLITE if finite else Role.POLITE_STEM
    if kind == "助動詞-ダ" and entry.surface in ("で", "に", "な"):
        return {"で": Role.DE, "に": Role.NI, "な": Role.STEM}[entry.surface]
    if finite:
        if kind == "助動詞-タ":
            return Role.PAST
        return Role.NEGATIVE if entry.norm in ("ない", "無い", "ず") else Role.BASIC_FORM
    if form.startswith("仮定形") and kind in ("助動詞-タ", "助動詞-ダ"):
        return Role.CONDITIONAL
    return Role.CONTINUATIVE if form == "連用形-一般" else Role.STEM


def traits_of(entry: Entry, role: Role) -> int:
    surface, tag = entry.surface, entry.tag
    if not _SPOKEN.search(surface):
        return _mark_traits(surface)
    if tag.startswith("補助記号-ＡＡ"):
        return Trait.SILENT.value
    return (
        _grammar_traits(tag, role)
        | _FILLER * is_hesitation(surface, tag)
        | _CASUAL * (surface == "ん")
        | _ASKING * (entry.norm in _QUESTION_WORDS)
        | _LATIN * surface.isascii()
    )


@cache
def _grammar_traits(tag: str, role: Role) -> int:
    tests = (
        (Trait.BOUND, tag.startswith(("助詞", "助動詞", "接尾辞"))),
        (Trait.PARTICLE, tag.startswith("助詞")),
        (Trait.POLITE, role in (Role.POLITE, Role.POLITE_STEM)),
        (Trait.CASUAL, role in (Role.FINAL_PARTICLE, Role.INTERJECTION)),
    )
    return sum(trait for trait, holds in tests if holds)


def _mark_traits(surface: str) -> int:
    tests = (
        (Trait.SILENT, True),
        (Trait.BLANK, surface.isspace()),
        (Trait.STOP, surface == "." or any(char in STOPS for char in surface)),
        (Trait.ASKING, any(char in "？?！!‼⁉" for char in surface)),
        (Trait.DOT, surface in ".．"),
        (Trait.COMMA, any(char in COMMAS for char in surface)),
        (Trait.OPENING, any(char in OPENINGS for char in surface)),
        (Trait.CLOSING, any(char in CLOSINGS for char in surface)),
        (Trait.WIDE, not surface.isascii()),
        (Trait.LEADING, surface[0] in _LEADING),
        (Trait.LINE, "\n" in surface or "\r" in surface),
        (Trait.SPACE, " " in surface or "\u3000" in surface or "\t" in surface),
    )
    return sum(trait for trait, holds in tests if holds)
