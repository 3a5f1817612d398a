"""Test data as the paper had it: words and pauses, with no marks, segment edges or speakers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from spacy.language import Language

from spacy_sbd.errors import InputError
from spacy_sbd.training.evaluation.compare import evaluate_recognised, evaluate_talks
from spacy_sbd.training.evaluation.file_sets import find_recognised
from spacy_sbd.training.evaluation.results import Evaluation
from spacy_sbd.training.references.alignment import Alignment, fold
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.labelled_text import label_text
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.transcript.characters import spoken_only
from spacy_sbd.transcript.transcript import Transcript


@dataclass
class Condition:
    name: str
    talks: list[Reference]
    heard: list[Transcript] | None = None  # what a recogniser made of each talk
    manual: str | None = None  # for recognised text, the condition with the same talks

    @property
    def timed(self) -> bool:
        return any(talk.transcript for talk in self.talks)

    def evaluate(self, nlp: Language) -> Evaluation:
        if self.heard is None:
            return evaluate_talks(nlp, map(label_text, self.talks))
        return evaluate_recognised(nlp, zip(self.talks, self.heard, strict=True))


def read_talks(path: Path) -> list[Reference]:
    """Timed phrases are taken for the CSJ's inter-pausal units, with no pause inside."""
    talks = list(read_references(path))
    for talk in talks:
        if timed := talk.transcript:
            nobody = (None,) * len(timed.speakers)
            talk.transcript = replace(
                timed, timing="words", breaks=timed.breaks * 0, speakers=nobody
            )
    return talks


def read_conditions(
    tests: Sequence[Path], recognised: Sequence[Path], part: str | None
) -> list[Condition]:
    """A folder of recogniser output has its own reference.jsonl, or goes with the first test."""
    paths = {path: f"Manual, {path.stem}" for path in tests}
    conditions = {name: Condition(name, read_talks(path)) for path, name in paths.items()}
    for folder in recognised:
        reference = folder / "reference.jsonl"
        talks = read_talks(reference if reference.exists() else tests[0])
        heard = find_recognised([talk.id for talk in talks], folder, [reference])
        for suffix, chosen in _parts(talks, part):
            texts = [talk.sentences for talk in chosen]
            same = (c for c in conditions.values() if [s.sentences for s in c.talks] == texts)
            manual = next(same, Condition(f"Manual, reference of {folder.name}{suffix}", chosen))
            transcripts = [with_true_pauses(heard[talk.id].text, talk) for talk in chosen]
            name = f"Automatic, {folder.name}{suffix}"
            conditions[manual.name] = manual
            conditions[name] = Condition(name, chosen, transcripts, manual.name)
    return sorted(conditions.values(), key=lambda condition: condition.heard is not None)


def _parts(talks: list[Reference], part: str | None) -> Iterator[tuple[str, list[Reference]]]:
    yield "", talks
    if part:
        chosen = [talk for talk in talks if talk.id.startswith(part)]
        if not chosen:
            raise InputError(f"No recognised talk has an id that starts with {part!r}.")
        yield f", {part} only", chosen


def with_true_pauses(recognised: str, talk: Reference) -> Transcript:
    """The recognised words, with the reference's pauses carried over by alignment.

    Whisper's own times follow its punctuation, and would give away what it took for sentences.
    """
    text = spoken_only(recognised)
    offsets, pauses = np.zeros(1, int), np.array([np.nan])
    if truth := talk.transcript:
        said, heard = fold(truth.text), fold(text)
        facing = Alignment(said.text, heard.text).first[said.places[truth.offsets[:-1]]]
        offsets, pieces = np.unique(heard.places.searchsorted(facing), return_inverse=True)
        pauses = np.full(len(offsets), np.nan)
        np.fmax.at(pauses, pieces, truth.pauses)
    offsets, pauses = offsets[offsets < len(text)], pauses[offsets < len(text)]
    edges = np.append(offsets, len(text))
    texts = [text[start:end] for start, end in pairwise(edges.tolist())]
    if not talk.transcript:
        return Transcript.from_pieces(texts)
    # The models read pauses, not times.
    return Transcript.from_pieces(texts, edges[:-1], edges[1:], pauses=pauses, timing="words")
