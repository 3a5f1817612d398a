"""A sentence with its times, and how a Doc's are read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc

from ..doc import extensions as names
from ..doc.extensions import value_at
from ..errors import InputError
from .edited_text import EditedText


@dataclass(frozen=True)
class Sentence:
    """The fields are also the keys of JSONL output.

    Attributes:
        start, end: Seconds, or None where the input has no times.
        score: The probability of the boundary at its end; 1.0 if that was given.
        source, recording: The file, and the recording's id in a file that can hold several.
        start_char, end_char: Its place in the string that was given to `split` or `Stream`, or
            else in the text of the `Transcript` or `Doc`.
        start_estimated, end_estimated: Whether the time is interpolated, not the recogniser's.
    """

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    score: float = 1.0
    source: str | None = None
    recording: str | None = None
    start_char: int = 0
    end_char: int = 0
    start_estimated: bool = False
    end_estimated: bool = False


class Tokens(NamedTuple):
    """A Doc's tokens as columns."""

    starts: np.ndarray
    ends: np.ndarray
    blank: np.ndarray
    firsts: np.ndarray  # the first token of each sentence

    @classmethod
    def of(cls, doc: Doc) -> "Tokens":
        table = doc.to_array([IDX, LENGTH, IS_SPACE, SENT_START]).reshape(-1, 4).view(np.int64)
        starts, lengths, blank, opens = table.T
        opens[:1] = 1
        return cls(starts, starts + lengths, blank > 0, (opens == 1).nonzero()[0])


def sentences(doc: Doc) -> list[Sentence]:
    """The sentences of a Doc that a pipeline has split, without white space at their ends."""
    if not isinstance(doc, Doc):
        raise InputError(f"sentences takes a Doc, not {type(doc).__name__}. For text, call split.")
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise InputError("The Doc has not been split. Run the pipeline on it first: nlp(doc).")
    return read_sentences(doc, Tokens.of(doc), EditedText(doc.text))[0]


def read_sentences(
    doc: Doc,
    tokens: Tokens,
    edited: EditedText,
    source: str | None = None,
    recording: str | None = None,
) -> tuple[list[Sentence], list[range]]:
    """The sentences that have anything to write, and the tokens of each."""
    written_starts, written_ends = edited.place(tokens.starts), edited.place(tokens.ends)
    shown = ((written_ends > written_starts) & ~tokens.blank).nonzero()[0]
    edges = shown.searchsorted(np.append(tokens.firsts, len(doc)))
    filled = edges[1:] > edges[:-1]
    firsts, lasts = shown[edges[:-1][filled]], shown[edges[1:][filled] - 1]
    scores = [value_at(doc, names.SCORE, at) for at in tokens.starts[tokens.firsts].tolist()]
    # A detector scores the first token too: without that, the boundaries are someone else's.
    scores = [*scores[1:], 1.0] if any(scores) else [1.0] * len(scores)
    columns = (
        tokens.starts[firsts],
        tokens.starts[lasts],
        tokens.ends[lasts],
        written_starts[firsts],
        written_ends[lasts],
        np.array(scores)[filled],
    )
    found = [
        Sentence(
            edited.text[opening:closing],
            value_at(doc, names.START, first),
            value_at(doc, names.END, last),
            value_at(doc, names.SPEAKER, first),
            score,
            source,
            recording,
            first,
            end,
            value_at(doc, names.START_ESTIMATED, first),
            value_at(doc, names.END_ESTIMATED, last),
        )
        for first, last, end, opening, closing, score in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
    return found, list(map(range, firsts.tolist(), (lasts + 1).tolist()))
