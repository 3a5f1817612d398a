"""The language-model detector's whole model, and the tuning of its beta."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ..boundary_model import Boundaries, GapScores, best_cutoff
from ..storage import State
from ..words import LabelledWords, WordTable
from .candidates import PAUSE_RULES, find_candidates
from .query import LanguageModel
from .search import search
from .vocabulary import Vocabulary


@dataclass
class SlmModel:
    """A `BoundaryModel`. It reads the `token` column, which its `vocabulary` gives."""

    vocabulary: Vocabulary
    betas: dict[str, float]  # by pause rule, if tuned
    pause_rule: str = "conditional"

    needs = ()
    context = None  # the search is over the whole talk

    @classmethod
    def from_state(cls, state: State) -> "SlmModel":
        language_model = LanguageModel(state["language_model"].tobytes())
        return cls(Vocabulary(language_model), state.get("betas", {}))

    def state(self) -> State:
        contents = np.frombuffer(self.vocabulary.model.contents(), np.uint8)
        return {"language_model": contents, "betas": self.betas}

    @property
    def beta(self) -> float:
        return self.betas.get(self.pause_rule, 0.0)

    def gains(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        return self.vocabulary.model.gains(words.columns["token"], gaps, words.first[gaps])

    def score(self, words: WordTable) -> GapScores:
        gaps = find_candidates(words, self.pause_rule)
        return GapScores(gaps, self.gains(words, gaps)[:, None] + self.beta)

    def decode(
        self, words: WordTable, scores: GapScores, fixed: np.ndarray, threshold: float | None
    ) -> Boundaries:
        if threshold is not None:
            raise InputError("'sbd_slm' has no threshold. Leave it out, and set its beta instead.")
        tokens = words.columns["token"]
        return search(self.vocabulary.model, tokens, words, scores, fixed, self.beta)


def tune_betas(vocabulary: Vocabulary, dev: Sequence[LabelledWords]) -> dict[str, float]:
    """For each pause rule, the beta with the highest F when each candidate is judged alone."""
    boundaries = sum(int(batch.labels[batch.free].sum()) for batch in dev)
    betas = {}
    for rule in PAUSE_RULES:
        gains, labels = [], []
        for batch in dev:
            gaps = find_candidates(batch.words, rule)
            gaps = gaps[batch.free[gaps]]
            gains.append(vocabulary.gains(batch.words, gaps))
            labels.append(batch.labels[gaps])
        if any(map(np.any, labels)):
            betas[rule] = -best_cutoff(np.concatenate(gains), np.concatenate(labels), boundaries)
    return betas
