"""Leaves marks in the text as a recogniser or a hurried typist would: some, and not all right."""

from dataclasses import dataclass

import numpy as np

from ..pipeline.lessons import COMMA, QUESTION
from .augmenter import Augmenter, draw
from .talks import AFTER, MARK, PHRASE, START, Edit, Talk


@dataclass
class SimulatedMarks(Augmenter):
    share: float = 0.12
    stage = 4

    def change(self, talk: Talk, rng: np.random.Generator) -> Talk:
        starts, marked = talk.offsets(START), talk.offsets(MARK)
        careful = rng.random() < 0.3
        stops = 1.0 if careful else rng.choice([0, rng.random()])
        commas = 1.0 if careful else rng.random()
        slips = 0.0 if careful else rng.random() ** 2
        marks = dict.fromkeys(draw(rng, talk.offsets(PHRASE), 0.05 * slips), "、")
        marks |= dict.fromkeys(draw(rng, marked[talk.labels[marked, MARK] == COMMA], commas), "、")
        marks |= dict.fromkeys(draw(rng, starts, commas * slips), "、")
        marks |= dict.fromkeys(draw(rng, talk.offsets(AFTER), 0.005 * stops * slips), "。")
        for offset in draw(rng, starts, stops):
            marks[offset] = "？" if talk.labels[offset, MARK] == QUESTION else "。"
        return talk.edited(Edit(offset, offset, mark) for offset, mark in marks.items())
