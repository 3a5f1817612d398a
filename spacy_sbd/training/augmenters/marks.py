"""Leaves marks in the text as a recogniser or a hurried typist would: some, and not all right."""

from dataclasses import dataclass

import numpy as np

from ...doc.labels import COMMA, QUESTION
from ..references.labelled_text import Edit, LabelledText
from .base import Augmenter, draw


@dataclass
class SimulatedMarks(Augmenter):
    share: float = 0.12

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        starts, marked = talk.offsets("start"), talk.offsets("mark")
        careful = rng.random() < 0.3
        stops = 1.0 if careful else rng.choice([0, rng.random()])
        commas = 1.0 if careful else rng.random()
        slips = 0.0 if careful else rng.random() ** 2
        marks = dict.fromkeys(draw(rng, talk.offsets("phrase"), 0.05 * slips), "、")
        marks |= dict.fromkeys(
            draw(rng, marked[talk.labels["mark"][marked] == COMMA], commas), "、"
        )
        marks |= dict.fromkeys(draw(rng, starts, commas * slips), "、")
        marks |= dict.fromkeys(draw(rng, talk.offsets("after"), 0.005 * stops * slips), "。")
        for offset in draw(rng, starts, stops):
            marks[offset] = "？" if talk.labels["mark"][offset] == QUESTION else "。"
        return talk.edited(Edit(offset, offset, mark) for offset, mark in marks.items())
