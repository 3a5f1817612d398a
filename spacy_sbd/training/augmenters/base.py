"""The base of our augmenters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ...errors import require_probability
from ..references.examples import make_example
from ..references.labelled_text import LabelledText, label_text
from ..references.reference import Reference

# Words change first, and times come last, when offsets are final.
ORDER = ("plain_style", "variants", "fillers", "marks", "pauses")


@dataclass
class Augmenter:
    """Changes a share of the talks, each in a manner drawn for that talk. A talk that has times
    of its own is left alone, and a verbatim one keeps its words."""

    share: float

    @property
    def stage(self) -> int:
        return ORDER.index(type(self).__module__.rpartition(".")[2])

    def __post_init__(self) -> None:
        require_probability(type(self).__name__, share=self.share)

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        """The talk as this augmenter changes it, with its labels kept right."""
        raise NotImplementedError

    def apply(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        """The talk, changed if it falls in the `share`."""
        spared = talk.transcript is not None or (
            talk.verbatim and self.stage < ORDER.index("marks")
        )
        chosen = not spared and rng.random() < self.share
        return self.change(talk, rng) if chosen else talk

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        """spaCy's own interface, for use outside `spacy_sbd.Corpus.v1`."""
        talk = label_text(Reference.from_doc(example.reference, example.text[:40]))
        yield make_example(nlp, self.apply(talk, np.random.default_rng(crc32(talk.text.encode()))))


def draw(rng: np.random.Generator, offsets: np.ndarray, chance: float | np.ndarray) -> list[int]:
    """Each of the offsets, with the given chance."""
    return offsets[rng.random(len(offsets)) < chance].tolist()


def choose(rng: np.random.Generator, words: Sequence[str], count: int) -> list[str]:
    """Words from a list that is in order of frequency, with one speaker's preferences."""
    liking = rng.gamma(0.7, size=len(words)) / np.arange(2, len(words) + 2) + 1e-9
    return [words[index] for index in rng.choice(len(words), count, p=liking / liking.sum())]
