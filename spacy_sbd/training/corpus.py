"""The corpus reader, `spacy_sbd.Corpus.v1`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.training import Example
from tqdm import tqdm

from ..errors import InputError
from ..pipeline.component import TrainedComponent
from ..pipeline.settings import require_positive
from .augmenter import Augmenter
from .examples import make_example
from .scripts import Script, read_scripts
from .talks import START, Talk, make_talk

_EXCERPTED_EVERY, _EXCERPT_SENTENCES = 20, 5


def make_corpus(
    path: str | Path | None,
    evidence: bool = True,
    copies: int = 1,
    max_sentences: int = 0,
    max_characters: int = 0,
    augmenters: dict[str, Any] | None = None,
    seed: int = 0,
    fit_once: bool = False,
) -> "Corpus":
    if path is None:
        raise InputError("The config names no corpus. Pass --paths.train and --paths.dev.")
    require_positive("spacy_sbd.Corpus.v1", copies=copies)
    return Corpus(
        path,
        evidence=evidence,
        copies=copies,
        max_sentences=max_sentences,
        max_characters=max_characters,
        augmenters=(augmenters or {}).values(),
        seed=seed,
        fit_once=fit_once,
    )


class Corpus:
    """Yields an Example per talk: bare text with its pauses, and labels taken from its marks.

    evidence: pass on the corpus's own times and speakers.
    copies: how many times each talk is read, each time augmented afresh.
    max_sentences: cut longer untimed talks into parts, and a few parts into short excerpts;
        0 keeps them whole.
    max_characters: stop after this much text; 0 reads it all.
    fit_once: give one talk when every model is fitted. spaCy's training loop would otherwise
        load the whole corpus into memory for a step that changes nothing.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        evidence: bool = True,
        copies: int = 1,
        max_sentences: int = 0,
        max_characters: int = 0,
        augmenters: Iterable[Augmenter] = (),
        seed: int = 0,
        fit_once: bool = False,
    ) -> None:
        self.path, self.evidence, self.copies, self.seed = path, evidence, copies, seed
        self.max_sentences, self.max_characters = max_sentences, max_characters
        self.fit_once = fit_once
        self.augmenters = sorted(augmenters, key=lambda augmenter: augmenter.stage)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        idle = self.fit_once and _is_fitted(nlp)
        for talk in [make_talk(next(read_scripts(self.path)))] if idle else self.talks:
            yield make_example(nlp, talk)

    @cached_property
    def talks(self) -> list[Talk]:
        """Kept, as each component reads the corpus; Docs would take ten times the memory."""
        talks: list[Talk] = []
        characters = 0
        scripts = tqdm(read_scripts(self.path), "labelling", unit=" talks", delay=10, mininterval=2)
        for script in chain.from_iterable(map(self._parts, scripts)):
            talk = make_talk(script if self.evidence else replace(script, transcript=None))
            if talk.text:
                copies = script.copies * (self.copies if talk.transcript is None else 1)
                talks += (self._augmented(talk, copy) for copy in range(copies))
            characters += len(talk.text)
            if 0 < self.max_characters <= characters:
                break
        if not any(len(talk.offsets(START)) for talk in talks):
            raise InputError(
                f"{self.path}: the corpus has no sentence boundaries. Each talk needs two or more "
                "sentences: ended by 。？！, one to a line, or listed in JSON Lines."
            )
        return talks

    def _parts(self, script: Script) -> Iterator[Script]:
        if not self.max_sentences or script.transcript or script.clauses:
            yield script
            return
        for part in _cut(script, self.max_sentences):
            # Or else the only talks seen with little history would be those that open in greetings.
            excerpted = crc32(part.id.encode()) % _EXCERPTED_EVERY == 0
            yield from _cut(part, _EXCERPT_SENTENCES) if excerpted else [part]

    def _augmented(self, talk: Talk, copy: int) -> Talk:
        for augmenter in self.augmenters:
            # Each has its own stream, so that changing one leaves the others' draws alone.
            key = [self.seed, copy, augmenter.stage, crc32(talk.id.encode())]
            talk = augmenter.apply(talk, np.random.default_rng(key))
        return talk


def _cut(script: Script, most: int) -> Iterator[Script]:
    count = len(script.sentences)
    parts = ceil(count / most)
    for number in range(parts):
        sentences = script.sentences[number * count // parts : (number + 1) * count // parts]
        name = f"{script.id}/{number}" if parts > 1 else script.id
        yield replace(script, id=name, sentences=sentences)


def _is_fitted(nlp: Language) -> bool:
    components = [component for _, component in nlp.pipeline]
    ready = [
        component.has_weights for component in components if isinstance(component, TrainedComponent)
    ]
    learning = any(getattr(component, "is_trainable", False) for component in components)
    return bool(ready) and all(ready) and not learning
