"""A talk as a model meets it: bare text, with labels on the gaps between its characters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..japanese.analysis import analyse
from ..japanese.clauses import label_clauses
from ..japanese.lexicon import LENGTH, ROLE, TRAITS
from ..japanese.roles import STOPS, Role, Trait
from ..pipeline.lessons import COMMA, PERIOD, QUESTION
from ..transcript.transcript import Transcript
from .scripts import Script

# The columns of `Talk.labels`.
START = 0  # a sentence starts here
CLAUSE = 1  # a `Level`
MARK = 2  # an index into MARKS
AFTER = 3  # the `Role` of the word that ends here; 0 inside a word
PHRASE = 4  # a speaker could hesitate here

Labels = tuple[int, int, int, int, int]


class Edit(NamedTuple):
    """Puts `text` in place of `start:end`.

    An insertion with `then` stands after the gap's labels, and `then` labels the gap that follows
    it. One without lengthens the word before, so the labels move to its end.
    """

    start: int
    end: int
    text: str
    then: Labels | None = None


@dataclass(frozen=True)
class Talk:
    id: str
    text: str
    labels: np.ndarray  # a row for each offset, the end of the text included
    transcript: Transcript | None = None
    weight: float = 1.0

    def offsets(self, column: int) -> np.ndarray:
        """The gaps inside the text that have a label in `column`."""
        return self.labels[1:-1, column].nonzero()[0] + 1

    def edited(self, edits: Iterable[Edit]) -> "Talk":
        """Of edits that touch each other only the first is made."""
        parts: list[str] = []
        labels, done = [], 0
        rows = self.labels.copy()
        for start, end, text, then in sorted(edits, key=lambda edit: edit.start):
            if start <= done and parts:
                continue
            parts += [self.text[done:start], text]
            added = np.zeros((len(text), rows.shape[1]), np.uint8)
            if then:
                added[0], rows[end] = rows[start], then
            elif end > start and text:
                added[0] = rows[start]
            elif end > start:
                # A deletion keeps the labels at its end, unless it opened a sentence.
                rows[end] = rows[start] if rows[start, START] else rows[end]
            labels += [rows[done:start], added]
            done = end
        text = "".join([*parts, self.text[done:]])
        return replace(self, text=text, labels=np.concatenate([*labels, rows[done:]]))


def spoken_mask(text: str) -> np.ndarray:
    """Which characters are kept: letters, digits and percent signs."""
    characters = np.array([text]).view("U1")[: len(text)]
    return np.char.isalnum(characters) | (characters == "%") | (characters == "％")


def make_talk(script: Script) -> Talk:
    """Take the labels from a script's marks, and strip the marks."""
    written = "".join(script.sentences)
    kept = spoken_mask(written)
    bare = np.append(0, kept.cumsum())
    text = "".join(np.array([written]).view("U1")[: len(written)][kept].tolist())
    labels = np.zeros((len(text) + 1, 5), np.uint8)
    ends = bare[np.cumsum([len(sentence) for sentence in script.sentences], dtype=int)]
    labels[0, START] = labels[ends, START] = 1
    _label_words(script.sentences, labels)
    for sentence, end in zip(script.sentences, ends.tolist(), strict=True):
        stop = sentence.rstrip(" \n」』）)")[-1:]
        if stop and stop in STOPS:
            labels[end, MARK] = QUESTION if stop in "？?⁉" else PERIOD
    if script.clauses is not None:
        labels[:, CLAUSE] = 0
        labels[bare[list(script.clauses)], CLAUSE] = list(script.clauses.values())
    transcript = script.transcript and _stripped(script.transcript, text, bare)
    return Talk(script.id, text, labels, transcript, script.weight)


def _label_words(sentences: list[str], labels: np.ndarray) -> None:
    """Analyse the text with its marks, which is when Sudachi is right about endings."""
    closed = "".join(s + "。" if s[-1:].isalnum() else s + "\n" for s in sentences)
    table = analyse(closed).table()
    edges = np.append(0, spoken_mask(closed).cumsum())[
        np.append(0, table[:, LENGTH].cumsum(dtype=int))
    ]
    spoken = edges[1:] > edges[:-1]
    pausing = table[:, TRAITS] & (Trait.COMMA | Trait.STOP).value > 0
    labels[edges[:-1][pausing & ~spoken], MARK] = COMMA
    labels[labels[:, START] > 0, MARK] = 0
    # One blank word stands for the end of the talk.
    offsets = np.append(edges[:-1][spoken], edges[-1])
    roles, traits = (np.append(table[spoken, column], 0) for column in (ROLE, TRAITS))
    commas, starts = labels[offsets, MARK] > 0, labels[offsets, START] > 0
    before = np.roll(roles, 1)
    compound = np.isin(before, (Role.NOUN, Role.PREFIX, Role.SUFFIX, Role.STEM, Role.TE))
    labels[offsets, CLAUSE] = label_clauses(roles, traits, commas, starts)
    labels[offsets, AFTER] = before
    labels[offsets, PHRASE] = commas | starts | ~compound & (traits & Trait.BOUND.value == 0)


def _stripped(transcript: Transcript, text: str, bare: np.ndarray) -> Transcript:
    offsets = bare[transcript.offsets]
    kept = np.flatnonzero(np.diff(offsets))
    return replace(
        transcript,
        text=text,
        offsets=np.append(offsets[kept], len(text)),
        starts=transcript.starts[kept],
        ends=transcript.ends[kept],
        pauses=transcript.pauses[kept],
        breaks=transcript.breaks[kept],
        speakers=tuple(transcript.speakers[index] for index in kept),
    )
