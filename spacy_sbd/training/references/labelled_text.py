"""A talk as a model meets it: bare text, with labels on the gaps between its characters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...doc.labels import COMMA, PERIOD, QUESTION
from ...japanese.analysis import analyse
from ...japanese.clause_patterns import label_clauses
from ...japanese.lexicon import LENGTH, ROLE, TRAITS
from ...japanese.roles import STOPS, Role, Trait
from ...transcript.characters import spoken_mask, spoken_only
from ...transcript.transcript import Transcript
from .alignment import Alignment, fold
from .reference import Reference

# What is known about the gap before a character.
_FIELDS = (
    "start",  # a sentence starts here
    "clause",  # the `Level` of the clause that ends here
    "mark",  # an index into MARKS
    "after",  # the `Role` of the word that ends here; 0 inside a word
    "phrase",  # a speaker could hesitate here
)
_LABELS = np.dtype([(name, np.uint8) for name in _FIELDS])


Labels = tuple[int, int, int, int, int]  # one gap's, in the order of the fields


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
class LabelledText:
    """A talk's spoken characters, the labels of their gaps, and any times and speakers."""

    id: str
    text: str
    labels: np.ndarray  # (characters + 1,) with the fields above
    transcript: Transcript | None = None
    weight: float = 1.0
    held_out: bool = False
    verbatim: bool = False

    def offsets(self, field: str) -> np.ndarray:
        """The gaps inside the text that have a label in `field`."""
        return self.labels[field][1:-1].nonzero()[0] + 1

    def edited(self, edits: Iterable[Edit]) -> "LabelledText":
        """Of edits that touch each other only the first is made."""
        parts: list[str] = []
        labels, done = [], 0
        rows = self.labels.view(np.uint8).reshape(-1, len(_FIELDS)).copy()  # quicker to join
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
                rows[end] = rows[start] if rows[start, 0] else rows[end]
            labels += [rows[done:start], added]
            done = end
        text = "".join([*parts, self.text[done:]])
        return replace(
            self, text=text, labels=np.concatenate([*labels, rows[done:]]).view(_LABELS)[:, 0]
        )


def label_text(reference: Reference) -> LabelledText:
    """Take the labels from a reference's marks, and strip the marks."""
    written = "".join(reference.sentences)
    bare, text = np.append(0, spoken_mask(written).cumsum()), spoken_only(written)
    labels = np.zeros(len(text) + 1, _LABELS)
    ends = bare[reference.edges[1:]]
    labels["start"][0] = labels["start"][ends] = 1
    _label_words(reference.sentences, labels)
    for sentence, end in zip(reference.sentences, ends.tolist(), strict=True):
        stop = sentence.rstrip(" \n」』）)")[-1:]
        if stop and stop in STOPS:
            labels["mark"][end] = QUESTION if stop in "？?⁉" else PERIOD
    if reference.clauses is not None:
        labels["clause"] = 0
        labels["clause"][bare[list(reference.clauses)]] = list(reference.clauses.values())
    transcript = reference.transcript and _stripped(reference.transcript, text, bare)
    training = reference.weight, reference.held_out, reference.verbatim
    return LabelledText(reference.id, text, labels, transcript, *training)


def label_recognised(reference: Reference, heard: Transcript) -> LabelledText:
    """A recogniser's text, marks and times, with the reference's boundaries by alignment."""
    said, found = fold("".join(reference.sentences)), fold(heard.text)
    facing = Alignment(said.text, found.text).first[said.places[reference.edges]]
    labels = np.zeros(len(heard.text) + 1, _LABELS)
    labels["start"][found.places.searchsorted(facing, "right") - 1] = 1
    return LabelledText(
        reference.id, heard.text, labels, heard, reference.weight, reference.held_out
    )


def _label_words(sentences: list[str], labels: np.ndarray) -> None:
    """Analyse the text with its marks, which is when Sudachi is right about endings."""
    closed = "".join(s + "。" if s[-1:].isalnum() else s + "\n" for s in sentences)
    table = analyse(closed).table()
    edges = np.append(0, spoken_mask(closed).cumsum())[
        np.append(0, table[:, LENGTH].cumsum(dtype=int))
    ]
    spoken = edges[1:] > edges[:-1]
    pausing = table[:, TRAITS] & (Trait.COMMA | Trait.STOP).value > 0
    labels["mark"][edges[:-1][pausing & ~spoken]] = COMMA
    labels["mark"][labels["start"] > 0] = 0
    # One blank word stands for the end of the talk.
    offsets = np.append(edges[:-1][spoken], edges[-1])
    roles, traits = (np.append(table[spoken, column], 0) for column in (ROLE, TRAITS))
    commas, starts = labels["mark"][offsets] > 0, labels["start"][offsets] > 0
    before = np.roll(roles, 1)
    compound = np.isin(before, (Role.NOUN, Role.PREFIX, Role.SUFFIX, Role.STEM, Role.TE))
    labels["clause"][offsets] = label_clauses(roles, traits, commas, starts)
    labels["after"][offsets] = before
    labels["phrase"][offsets] = commas | starts | ~compound & (traits & Trait.BOUND.value == 0)


def _stripped(transcript: Transcript, text: str, bare: np.ndarray) -> Transcript:
    offsets = bare[transcript.offsets]
    kept = np.flatnonzero(np.diff(offsets))
    return transcript.select(kept, [text[offsets[row] : offsets[row + 1]] for row in kept])
