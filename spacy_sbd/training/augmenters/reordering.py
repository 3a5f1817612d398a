"""Gives sentences new neighbours, so that a scarce text shows more kinds of boundary."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...japanese.roles import Role
from ..references.labelled_text import Edit, LabelledText
from .base import Augmenter, draw


@dataclass
class Reordering(Augmenter):
    """Shuffles the sentences, and takes away some of the conjunctions that open them."""

    share: float = 0.5

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        starts, words = talk.offsets("start"), talk.offsets("after")
        openers = []
        for start in draw(rng, starts[starts < words.max(initial=0)], rng.random()):
            end = int(words[words.searchsorted(start, "right")])
            if talk.labels["after"][end] == Role.CONJUNCTION and not talk.labels["start"][end]:
                openers.append(Edit(start, end, ""))
        talk = talk.edited(openers)
        spans = list(pairwise([0, *talk.offsets("start").tolist(), len(talk.text)]))
        spans = [spans[index] for index in rng.permutation(len(spans))]
        labels = [talk.labels[:1], *(talk.labels[start + 1 : end + 1] for start, end in spans)]
        text = "".join(talk.text[start:end] for start, end in spans)
        return replace(talk, text=text, labels=np.concatenate(labels))
