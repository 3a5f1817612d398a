"""Test data as the paper had it: words and pauses, with no marks, segment edges or speakers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
from spacy.language import Language

from spacy_sbd.conversion.pairing import find_recognised
from spacy_sbd.errors import InputError
from spacy_sbd.training.alignment import Alignment, fold
from spacy_sbd.training.evaluation import evaluate_recognised, evaluate_talks
from spacy_sbd.training.results import Evaluation
from spacy_sbd.training.scripts import Script, read_scripts
from spacy_sbd.training.talks import make_talk, spoken_mask
from spacy_sbd.transcript.transcript import Transcript


@dataclass
class Condition:
    name: str
    scripts: list[Script]
    heard: list[Transcript] | None = None  # what a recogniser made of each script
    manual: str | None = None  # for recognised text, the condition with the same talks

    @property
    def timed(self) -> bool:
        return any(script.transcript for script in self.scripts)

    def evaluate(self, nlp: Language) -> Evaluation:
        if self.heard is None:
            return evaluate_talks(nlp, map(make_talk, self.scripts))
        return evaluate_recognised(nlp, zip(self.scripts, self.heard, strict=True))


def read_talks(path: Path) -> list[Script]:
    """Timed phrases are taken for the CSJ's inter-pausal units, with no pause inside."""
    scripts = list(read_scripts(path))
    for script in scripts:
        if own := script.transcript:
            nobody = (None,) * len(own.speakers)
            script.transcript = replace(own, timing="words", breaks=own.breaks * 0, speakers=nobody)
    return scripts


def read_conditions(
    tests: Sequence[Path], recognised: Sequence[Path], part: str | None
) -> list[Condition]:
    """A folder of recogniser output has its own reference.jsonl, or goes with the first test."""
    paths = {path: f"Manual, {path.stem}" for path in tests}
    conditions = {name: Condition(name, read_talks(path)) for path, name in paths.items()}
    for folder in recognised:
        reference = folder / "reference.jsonl"
        scripts = read_talks(reference if reference.exists() else tests[0])
        heard = find_recognised([script.id for script in scripts], folder, [reference])
        for suffix, chosen in _parts(scripts, part):
            texts = [script.sentences for script in chosen]
            same = (c for c in conditions.values() if [s.sentences for s in c.scripts] == texts)
            manual = next(same, Condition(f"Manual, reference of {folder.name}{suffix}", chosen))
            transcripts = [with_true_pauses(heard[script.id].text, script) for script in chosen]
            name = f"Automatic, {folder.name}{suffix}"
            conditions[manual.name] = manual
            conditions[name] = Condition(name, chosen, transcripts, manual.name)
    return sorted(conditions.values(), key=lambda condition: condition.heard is not None)


def _parts(scripts: list[Script], part: str | None) -> Iterator[tuple[str, list[Script]]]:
    yield "", scripts
    if part:
        chosen = [script for script in scripts if script.id.startswith(part)]
        if not chosen:
            raise InputError(f"No recognised talk has an id that starts with {part!r}.")
        yield f", {part} only", chosen


def with_true_pauses(recognised: str, script: Script) -> Transcript:
    """The recognised words, with the reference's pauses carried over by alignment.

    Whisper's own times follow its punctuation, and would give away what it took for sentences.
    """
    text = "".join(compress(recognised, spoken_mask(recognised)))
    offsets, pauses = np.zeros(1, int), np.array([np.nan])
    if truth := script.transcript:
        said, heard = fold(truth.text), fold(text)
        facing = Alignment(said.text, heard.text).first[said.places[truth.offsets[:-1]]]
        offsets, pieces = np.unique(heard.places.searchsorted(facing), return_inverse=True)
        pauses = np.full(len(offsets), np.nan)
        np.fmax.at(pauses, pieces, truth.pauses)
    offsets, pauses = offsets[offsets < len(text)], pauses[offsets < len(text)]
    edges = np.append(offsets, len(text))
    clock = edges * (1.0 if script.transcript else np.nan)  # the models read pauses, not times
    return Transcript(
        text,
        edges,
        clock[:-1],
        clock[1:],
        pauses,
        np.zeros(len(pauses), np.uint8),
        (None,) * len(pauses),
        timing="words" if script.transcript else "none",
    )
