"""Leaves marks in the text as a recogniser or a hurried typist would: some, and not all right."""

from dataclasses import dataclass

import numpy as np

from ...doc.labels import COMMA, QUESTION
from ..references.labelled_text import Edit, LabelledText
from .base import Augmenter, draw

# The share of careless talks whose marks stop for a while, as Whisper's do.
_LAPSING = 0.3


@dataclass
class SimulatedMarks(Augmenter):
    """`careful` is the share of these talks whose marks are all right."""

    share: float = 0.12
    careful: float = 0.5

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        starts, marked = talk.offsets("start"), talk.offsets("mark")
        written = marked[talk.labels["mark"][marked] == COMMA]
        if rng.random() < self.careful:
            stops, marks = 1.0, dict.fromkeys(draw(rng, written, rng.random() < 0.7), "、")
        else:
            stops, commas, slips = rng.random(), rng.random(), rng.random() ** 2
            slips = max(slips, 2 * stops - 1)  # or the talk could not be told from a careful one
            marks = dict.fromkeys(draw(rng, talk.offsets("phrase"), 0.05 * slips), "、")
            marks |= dict.fromkeys(
                [*draw(rng, written, commas), *draw(rng, starts, commas * slips)], "、"
            )
            # A recogniser writes a stop at a pause, and wherever it has cut the audio.
            places = (
                written,
                talk.offsets("phrase"),
                talk.offsets("after"),
                np.arange(1, len(talk.text)),
            )
            for offsets, most in zip(places, (0.7, 0.15, 0.03, 0.004), strict=True):
                marks |= dict.fromkeys(draw(rng, offsets, most * slips * rng.random()), "。")
        for offset in draw(rng, starts, stops):
            marks[offset] = "？" if talk.labels["mark"][offset] == QUESTION else "。"
        if stops < 1 and rng.random() < _LAPSING:
            edges = np.sort(rng.integers(len(talk.text), size=4))
            marks = {at: mark for at, mark in marks.items() if edges.searchsorted(at) % 2 == 0}
        return talk.edited(Edit(offset, offset, mark) for offset, mark in marks.items())
