"""The base of our augmenters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ..pipeline.settings import require_probability
from .examples import make_example
from .scripts import script_from_doc
from .talks import Talk, make_talk


@dataclass
class Augmenter:
    """Changes a share of the talks, each in a manner drawn for that talk. A talk that has times
    of its own is left alone."""

    share: float
    # Augmenters run in this order: words first, and times last, when offsets are final.
    stage: ClassVar[int]

    def __post_init__(self) -> None:
        require_probability(type(self).__name__, share=self.share)

    def change(self, talk: Talk, rng: np.random.Generator) -> Talk:
        raise NotImplementedError

    def apply(self, talk: Talk, rng: np.random.Generator) -> Talk:
        chosen = talk.transcript is None and rng.random() < self.share
        return self.change(talk, rng) if chosen else talk

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        """spaCy's own interface, for use outside `spacy_sbd.Corpus.v1`."""
        talk = make_talk(script_from_doc(example.reference, example.text[:40]))
        yield make_example(nlp, self.apply(talk, np.random.default_rng(crc32(talk.text.encode()))))


def draw(rng: np.random.Generator, offsets: np.ndarray, chance: float | np.ndarray) -> list[int]:
    return offsets[rng.random(len(offsets)) < chance].tolist()


def choose(rng: np.random.Generator, words: Sequence[str], count: int) -> list[str]:
    """Words from a list that is in order of frequency, with one speaker's own preferences."""
    liking = rng.gamma(0.7, size=len(words)) / np.arange(2, len(words) + 2) + 1e-9
    return [words[index] for index in rng.choice(len(words), count, p=liking / liking.sum())]
