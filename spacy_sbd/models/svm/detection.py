"""The SVM detector's whole model: a chunker, its word classes and its threshold."""

from dataclasses import dataclass

import numpy as np

from ..boundary_model import Boundaries, Context, GapScores
from ..storage import State
from ..words import REACH_AHEAD, REACH_BACK, WordTable
from .cubic_chunker import CubicChunker
from .decoder import decode
from .history import DENSITY_SPAN, MEMORY, REGISTER_SPAN, add_register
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

    context = Context(max(MEMORY, DENSITY_SPAN) + REGISTER_SPAN + REACH_BACK, REACH_AHEAD)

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

    def score(self, words: WordTable) -> GapScores:
        describe(words, self.classes)
        return self.chunker.score(words)

    def decode(
        self, words: WordTable, scores: GapScores, fixed: np.ndarray, threshold: float | None
    ) -> Boundaries:
        return decode(words, scores, fixed, self.threshold if threshold is None else threshold)


def describe(words: WordTable, classes: np.ndarray) -> None:
    """Add the `register` and `class` columns, which the text features read."""
    add_register(words)
    words.columns["class"] = classes_of(classes, words.columns["norm"])
