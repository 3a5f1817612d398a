"""Puts into edited text what its editor took out: fillers, repeats and responses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...doc.labels import COMMA, PERIOD
from ...japanese.roles import Role
from ..references.labelled_text import Edit, LabelledText, Labels
from .base import Augmenter, choose, draw

_FILLERS = """
    えー あの あのー ま まあ その えーと え えっと そのー こう なんか あー えーっと まー ええと
    んー もう あのう うーん
""".split()
_OPENERS = """
    で えー で ま まあ あの えーと え あのー えっと でえー でまあ であの あ それで なんか じゃあ
    でですね
""".split()
_TAGS = ["ですね", "ですね", "ね", "さ", "ねー", "ですねー"]
_RESPONSES = [
    "はい",
    "うん",
    "ええ",
    "そうですね",
    "なるほど",
    "はいはい",
    "そうなんですね",
    "へえ",
    "そうですか",
    "うんうん",
]

_AFTER_FILLER: Labels = (0, 0, COMMA, Role.INTERJECTION, 1)
_AFTER_FRAGMENT: Labels = (0, 0, COMMA, Role.NOUN, 1)
_AFTER_RESPONSE: Labels = (1, 0, PERIOD, Role.INTERJECTION, 1)
# A speaker checks that the listener follows after these.
_TAGGED = (Role.CASE, Role.NI, Role.DE, Role.TE, Role.MO, Role.PARTICLE, Role.CONJUNCTION, Role.BUT)
_MODIFYING = (Role.BASIC_FORM, Role.PAST, Role.NEGATIVE)


@dataclass
class Disfluencies(Augmenter):
    """`rate` is the highest share of phrases that open with a filler."""

    share: float = 0.5
    rate: float = 0.25

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        rate = self.rate * rng.random()
        talk = talk.edited(_tags_and_responses(talk, rng, rate))
        return talk.edited([*_fillers(talk, rng, rate), *_repeats(talk, rng, rate / 8)])


def _fillers(talk: LabelledText, rng: np.random.Generator, rate: float) -> Iterator[Edit]:
    phrases = talk.offsets("phrase")
    labels = talk.labels[phrases]
    opening = labels["start"] > 0
    # Speakers hesitate most where they plan: at a comma, and before the noun of a long clause.
    planning = np.where(labels["mark"] == COMMA, 2.0, 0.6) + np.isin(labels["after"], _MODIFYING)
    for words, offsets in (
        (_OPENERS, draw(rng, phrases[opening], 2 * rate)),
        (_FILLERS, draw(rng, phrases[~opening], rate * planning[~opening])),
    ):
        firsts, seconds = choose(rng, words, len(offsets)), choose(rng, _FILLERS, len(offsets))
        for offset, first, second in zip(offsets, firsts, seconds, strict=True):
            yield Edit(offset, offset, first + second * (rng.random() < 0.1), _AFTER_FILLER)


def _repeats(talk: LabelledText, rng: np.random.Generator, rate: float) -> Iterator[Edit]:
    """The start of a phrase is said twice: a fragment of its first word, or all of it."""
    phrases = talk.offsets("phrase")
    for index in draw(rng, np.arange(len(phrases) - 1), rate):
        start, end = phrases[index : index + 2].tolist()
        length = int(rng.integers(1, min(end - start, 5) + 1))
        if start + length < end or not talk.labels["start"][end]:
            yield Edit(start, start, talk.text[start : start + length], _AFTER_FRAGMENT)


def _tags_and_responses(
    talk: LabelledText, rng: np.random.Generator, rate: float
) -> Iterator[Edit]:
    phrases, starts = talk.offsets("phrase"), talk.offsets("start")
    labels = talk.labels[phrases]
    inside = np.isin(labels["after"], _TAGGED) & (labels["start"] == 0)
    chances = np.where(labels["mark"][inside] == COMMA, 1.0, 0.2) * rate * rng.random()
    tagged = draw(rng, phrases[inside], chances)
    for offset, tag in zip(tagged, choose(rng, _TAGS, len(tagged)), strict=True):
        yield Edit(offset, offset, tag)
    answered = draw(rng, starts, 0.5 * rate * rng.random())
    for offset, response in zip(answered, choose(rng, _RESPONSES, len(answered)), strict=True):
        yield Edit(offset, offset, response, _AFTER_RESPONSE)
    for offset in draw(rng, phrases, 0.2 * rate * rng.random()):
        if "ぁ" <= talk.text[offset - 1] <= "を":
            yield Edit(offset, offset, "ー")
