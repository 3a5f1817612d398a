"""The SVM detector's whole model: a chunker, its word classes and its threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ..boundary_model import Boundaries, Context, GapScores
from ..storage import State
from ..words import LabelledWords, WordTable
from .cubic_chunker import CubicChunker
from .decoder import decode
from .history import add_register
from .linear_chunker import LinearChunker
from .word_classes import classes_of

# For a model that was not tuned on dev data. With calibrated scores, F peaks near half of F.
DEFAULT_THRESHOLD = 0.37


@dataclass
class SvmModel:
    """A `BoundaryModel`."""

    chunker: LinearChunker | CubicChunker
    classes: np.ndarray  # as `cluster_vectors` gives them
    needs: tuple[str, ...]
    threshold: float = DEFAULT_THRESHOLD

    @property
    def context(self) -> Context:
        return self.chunker.reach

    @property
    def judges_stops(self) -> bool:
        return self.chunker.judges_stops

    @classmethod
    def from_state(cls, state: State) -> "SvmModel":
        kind = state.get("kind") or ("cubic" if "svm" in state["chunker"] else "linear")
        chunker = (CubicChunker if kind == "cubic" else LinearChunker).from_state(state["chunker"])
        threshold = state.get("threshold", DEFAULT_THRESHOLD)
        return cls(chunker, state["classes"], tuple(state["informants"]), threshold)

    def state(self) -> State:
        return {
            "kind": self.chunker.kind,
            "chunker": self.chunker.state(),
            "classes": self.classes,
            "informants": list(self.needs),
            "threshold": self.threshold,
        }

    def adapted(
        self, batches: Sequence[LabelledWords], costs: Sequence[float]
    ) -> Iterator["SvmModel"]:
        """This model moved towards a few more talks, for each C in turn."""
        if not isinstance(self.chunker, LinearChunker):
            raise InputError("Only the linear kernel can adapt a trained model.")
        return (replace(self, chunker=chunker) for chunker in self.chunker.adapted(batches, costs))

    def score(self, words: WordTable) -> GapScores:
        describe(words, self.classes, register=self.chunker.reads_register)
        return self.chunker.score(words)

    def decode(
        self, words: WordTable, scores: GapScores, fixed: np.ndarray, threshold: float | None
    ) -> Boundaries:
        return decode(words, scores, fixed, self.threshold if threshold is None else threshold)


def describe(words: WordTable, classes: np.ndarray, *, register: bool = True) -> None:
    """Add the `register` and `class` columns, which the text features and the network read."""
    if register:
        add_register(words)
    words.columns["class"] = classes_of(classes, words.columns["norm"])
