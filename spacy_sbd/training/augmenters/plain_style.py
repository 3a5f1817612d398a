"""Turns polite predicates into plain ones: open corpora have little modern talk in plain style."""

from dataclasses import dataclass

import numpy as np

from ...japanese.analysis import analyse
from ...japanese.roles import Entry
from ..references.labelled_text import Edit, LabelledText
from .base import Augmenter

_HUMBLE = {
    "おる": "いる",
    "ござる": "ある",
    "いたす": "する",
    "致す": "する",
    "まいる": "いく",
    "参る": "いく",
}
_HUMBLE_STEMS = {"いる": "い", "ある": "あっ", "する": "し", "いく": "いっ"}
# By the last kana of a five-row verb: its stem before た, and before ない.
_BEFORE_TA = dict(zip("くぐすつるうぬぶむ", "いいしっっっんんん", strict=True))
_BEFORE_NAI = dict(zip("くぐすつるうぬぶむ", "かがさたらわなばま", strict=True))
_VOICED = str.maketrans("たて", "だで")


@dataclass
class PlainStyle(Augmenter):
    """`lapses` is the share of these talks that stay polite, apart from a few sentence ends."""

    share: float = 0.2
    lapses: float = 0.3

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        rate = 0.25 * rng.random() if rng.random() < self.lapses else 1.0
        copula = ("だ", "である")[int(rng.random() < 0.4)]
        terse = 0.7 * rng.random()
        analysis = analyse(talk.text, talk.offsets("start").tolist())
        words, edges = analysis.entries(), np.append(0, analysis.lengths().cumsum()).tolist()
        starts = talk.labels["start"][edges].tolist()
        edits = []
        for index, word in enumerate(words):
            if word.lemma not in ("ます", "です") or starts[index] or rng.random() >= rate:
                continue
            ends = starts[index + 1] > 0
            before, after = words[index - 1], "" if ends else words[index + 1].surface
            if word.lemma == "ます":
                first, (taken, text) = index - 1, _plain_verb(before, word.surface, after)
            else:
                bare = ends and rng.random() < terse
                first = index
                taken, text = _plain_copula(before, word.surface, after, "" if bare else copula)
            if talk.text.endswith("うござい", 0, edges[index]):  # ありがとうございます
                text = ""
            if taken and (rate == 1 or starts[index + taken]):
                edits.append(Edit(edges[first], edges[index + taken], text))
        return talk.edited(edits)


def _plain_verb(verb: Entry, polite: str, after: str) -> tuple[int, str]:
    """How many words from ます on to replace, together with the verb, and with what."""
    lemma = _HUMBLE.get(verb.lemma, verb.lemma)
    five_row = verb.conjugation_type.startswith("五段") and lemma[-1] in _BEFORE_TA
    stem = _HUMBLE_STEMS.get(lemma, verb.surface) if lemma != verb.lemma else None
    if polite == "ます":
        return 1, lemma
    if polite == "まし" and after in ("た", "て", "たら"):
        if stem or not five_row:
            return 2, (stem or verb.surface) + after
        stem = lemma[:-1] + ("っ" if verb.norm == "行く" else _BEFORE_TA[lemma[-1]])
        return 2, stem + (after.translate(_VOICED) if lemma[-1] in "ぐぬぶむ" else after)
    if polite == "ませ" and after == "ん" and lemma != "すむ":
        if lemma == "ある":
            return 2, "ない"
        if five_row and lemma not in ("いる", "する"):
            return 2, lemma[:-1] + _BEFORE_NAI[lemma[-1]] + "ない"
        return 2, (stem or verb.surface) + "ない"
    return 0, ""


def _plain_copula(before: Entry, polite: str, after: str, copula: str) -> tuple[int, str]:
    """How many words from です on to replace, and with what."""
    if polite == "でしょう":
        return 1, "だろう"
    if polite == "でし" and after == "た" and not before.conjugation_form:
        return 2, "であった" if copula == "である" else "だった"
    if polite != "です":
        return 0, ""
    if before.conjugation_form or after == "か":
        return 1, ""
    if before.surface == "ん" or after in ("ね", "よ"):
        return 1, "だ"
    return 1, "な" if after == "の" else copula
