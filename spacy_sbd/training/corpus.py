"""The corpus reader, `spacy_sbd.Corpus.v1`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.training import Example
from tqdm import tqdm

from ..errors import InputError, require_positive
from ..pipeline.component import TrainedComponent
from ..readers.dispatch import read
from .augmenters.base import Augmenter
from .references.dispatch import find_files, read_files
from .references.examples import make_example
from .references.labelled_text import LabelledText, label_recognised, label_text
from .references.reference import Reference

_EXCERPTED_EVERY, _EXCERPT_SENTENCES = 20, 5
# `spacy debug data` also reads the corpus once the models are fitted.
_IDLE_TALKS = 1000


class Corpus:
    """Yields an Example per talk: bare text with its pauses, and labels taken from its marks.

    evidence: pass on the corpus's own times and speakers.
    copies: how many times each talk is read, each time augmented afresh.
    max_sentences: cut longer untimed talks into parts, and a few parts into short excerpts;
        0 keeps them whole.
    max_characters: stop after this much text; 0 reads it all.
    fit_once: give at most 1,000 talks once every model is fitted. spaCy's training loop would
        else load the whole corpus into memory for a step that changes nothing.
    augmenters: a list or dict of ours, which change a talk before it is tokenized.
    """

    def __init__(
        self,
        path: str | Path | None,
        evidence: bool = True,
        copies: int = 1,
        max_sentences: int = 0,
        max_characters: int = 0,
        augmenters: Any = None,
        seed: int = 0,
        fit_once: bool = False,
        augmenter: Any = None,  # where spaCy's own reader takes one
    ) -> None:
        if path is None:
            raise InputError("The config names no corpus. Pass --paths.train and --paths.dev.")
        require_positive("spacy_sbd.Corpus.v1", copies=copies)
        self.path, self.evidence, self.copies, self.seed = Path(path), evidence, copies, seed
        self.max_sentences, self.max_characters = max_sentences, max_characters
        self.fit_once = fit_once
        named = augmenters.values() if isinstance(augmenters, dict) else augmenters
        given = [*(named or ()), *filter(None, [augmenter])]
        if not all(isinstance(augmenter, Augmenter) for augmenter in given):
            raise InputError(
                "spacy_sbd.Corpus.v1 takes only the spacy_sbd.* augmenters: spaCy's rebuild an "
                "example without its sentences and pauses. Remove the others from the config."
            )
        self.augmenters = sorted(given, key=lambda augmenter: augmenter.stage)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        """The talks as Examples for `nlp`."""
        idle = self.fit_once and _is_fitted(nlp)
        for talk in self.talks[: _IDLE_TALKS if idle else None]:
            yield make_example(nlp, talk)

    @cached_property
    def talks(self) -> list[LabelledText]:
        """Kept, as each component reads the corpus; Docs would take ten times the memory."""
        talks: list[LabelledText] = []
        characters = 0
        found = read_files(find_files([self.path]))
        references = tqdm(found, "labelling", unit=" talks", delay=10, mininterval=2)
        for reference in chain.from_iterable(map(self._parts, references)):
            if reference.recognised and self.evidence:
                talk = label_recognised(reference, read(reference.recognised))
            else:
                talk = label_text(
                    reference if self.evidence else replace(reference, transcript=None)
                )
            if talk.text:
                copies = reference.copies * (self.copies if talk.transcript is None else 1)
                talks += (self._augmented(talk, copy) for copy in range(copies))
            characters += len(talk.text)
            if 0 < self.max_characters <= characters:
                break
        if not any(len(talk.offsets("start")) for talk in talks):
            raise InputError(
                f"{self.path}: the corpus has no sentence boundaries. Each talk needs two or more "
                "sentences: ended by 。？！, one to a line, or listed in JSON Lines."
            )
        return talks

    def _parts(self, reference: Reference) -> Iterator[Reference]:
        if (
            not self.max_sentences
            or reference.transcript
            or reference.clauses
            or reference.recognised
        ):
            yield reference
            return
        for part in reference.parts(self.max_sentences):
            # Or else the only talks seen with little history would be those that open in greetings.
            excerpted = crc32(part.id.encode()) % _EXCERPTED_EVERY == 0
            yield from part.parts(_EXCERPT_SENTENCES) if excerpted else [part]

    def _augmented(self, talk: LabelledText, copy: int) -> LabelledText:
        for augmenter in self.augmenters:
            # Each has its own stream, so that changing one leaves the others' draws alone.
            key = [self.seed, copy, augmenter.stage, crc32(talk.id.encode())]
            talk = augmenter.apply(talk, np.random.default_rng(key))
        return talk


def _is_fitted(nlp: Language) -> bool:
    components = [component for _, component in nlp.pipeline]
    ready = [
        component.has_weights for component in components if isinstance(component, TrainedComponent)
    ]
    learning = any(getattr(component, "is_trainable", False) for component in components)
    return bool(ready) and all(ready) and not learning
