"""The words of a batch of talks as a table: what every model reads.

Each column has a value per word. One about a gap describes the gap before that word.

| Columns | Added by |
| --- | --- |
| word, norm, reading, tag, type, form, kind, pos, shape, ending, role, traits, length, morae
  | `japanese.lexicon`, for each word type |
| cues, stop, timed, pause, relative | `doc.evidence`: marks, breaks and pauses |
| clause, slm | `doc.evidence`, from what sbd_clauses and sbd_slm wrote |
| register, margin, density, cue_* | `models.svm.history` |
| seen, odds_* | `models.svm.trust` |
| class, filtered | `models.svm.detection` and `linear_chunker` |
| token | `pipeline.slm` |
| asking | `pipeline.punctuation` |

Saved models name these columns, so changing what one means needs a new format version.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..japanese.roles import Trait

# Blank words on each side of a talk, and so the farthest position.
PADDING = 4
# How many words a view may pass over. The reach ahead bounds the delay of a stream.
REACH_BACK, REACH_AHEAD = 16, 4
# Words other than fillers; content words; particles.
VIEWS = "scp"
# Each view counts the words whose masked traits have this value, and the padding.
_MASKS = np.array([[Trait.FILLER], [Trait.FILLER | Trait.BOUND], [Trait.PARTICLE]], np.uint32)
_WANTED = np.array([[0], [0], [Trait.PARTICLE]], np.uint32)


@dataclass
class WordTable:
    """The spoken words of one or more talks, with `PADDING` blank words around each."""

    columns: dict[str, np.ndarray]  # unsigned integers; 0 in the padding
    first: np.ndarray  # for each word, the index of its talk's first word
    gaps: np.ndarray  # the words that follow another of their talk
    lexical: np.ndarray | None = None  # the lexicon's columns as the rows of one array
    filter_keys: np.ndarray | None = None  # kept by the first component's filter for the next

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def _ranking(self) -> tuple[np.ndarray, np.ndarray]:
        """The words of each view, one view after another, and each gap's place among them."""
        counted = (self.columns["traits"] & _MASKS == _WANTED) | (self.columns["role"] == 0)
        ranks = counted.cumsum(dtype=np.int32) - counted.ravel()
        return counted.nonzero()[1].astype(np.int32), ranks

    def positions(
        self, views: np.ndarray, steps: np.ndarray, gaps: np.ndarray, ahead: int
    ) -> np.ndarray:
        """Find words by counting only those of a view.

        `views` and `steps` are (places, 1): a view's number, and how many of its words to go from
        the gap, where 0 is the first after it. Gives (places, gaps) indices, 0 if out of reach.
        """
        members, ranks = self._ranking
        found = members.take(ranks.take(views * len(self) + gaps) + steps)
        distance = found - gaps
        return found * ((distance >= -REACH_BACK) & (distance < ahead))

    def count_before(self, counted: np.ndarray, gaps: np.ndarray, span: int) -> np.ndarray:
        """How many of the `span` words before each gap, in its own talk, are `counted`."""
        totals = counted.cumsum(axis=-1, dtype=np.int32)
        starts = np.maximum(gaps - span, self.first[gaps])
        return totals.take(gaps - 1, axis=-1) - totals.take(starts - 1, axis=-1)


@dataclass
class LabelledWords:
    """A batch of training talks. Each array is (words,), and about the gap before the word."""

    words: WordTable
    labels: np.ndarray  # what to learn: whether a sentence starts, unless `relabelled`
    weights: np.ndarray  # 0 where the gap is not to be learned from
    folds: np.ndarray  # 0 or 1; copies of one text share a fold
    clauses: np.ndarray  # the `Level` of the clause that ends
    marks: np.ndarray  # the index in MARKS of what the reference has written
    free: np.ndarray  # whether the marks that the text still has leave the gap open
    held_out: np.ndarray  # whether the talk is kept from a network, to teach the context block

    def relabelled(self, labels: np.ndarray, taught: np.ndarray | bool = True) -> "LabelledWords":
        """The same words with other labels, to be learned only where `taught`."""
        return replace(self, labels=labels, weights=self.weights * taught)


def gather(batches: Sequence[LabelledWords], gaps: Sequence[np.ndarray], name: str) -> np.ndarray:
    """One of the batches' arrays at the given gaps of each, joined."""
    return np.concatenate([getattr(s, name)[at] for s, at in zip(batches, gaps, strict=True)])


def scatter(values: np.ndarray, gaps: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Undo `gather`: the values of each batch."""
    return np.split(values, np.cumsum([len(at) for at in gaps])[:-1])
