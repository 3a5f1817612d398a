"""What the sentence detectors share: the boundaries that are given, and writing the result."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, SENT_START
from spacy.tokens import Doc

from ..errors import InputError
from ..models.decoding import FORBIDDEN, FORCED, GapScores
from .batch import Batch
from .component import Model, TrainedComponent
from .evidence import add_cues
from .extensions import PIECES, SCORE
from .marks import fixed_by_marks
from .speakers import speaker_changes

# Lower scores are left at the default, 0.
_LOWEST_SCORE = 0.01


class Detector(TrainedComponent[Model]):
    """Sets `token.is_sent_start`, and `token._.sbd_score` to the probability of that.

    From weakest to strongest, the model gives way to marks, to speaker changes, and to values of
    `is_sent_start` that are already set, unless `overwrite` is on.
    """

    overwrite: bool = False

    def weigh(self, batch: Batch) -> GapScores:
        """Score the gaps that could be boundaries."""
        raise NotImplementedError

    def decide(
        self, batch: Batch, scores: GapScores, fixed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Whether a sentence starts at each word, and the probability of that."""
        raise NotImplementedError

    def annotate(self, docs: Sequence[Doc]) -> None:
        flags = np.concatenate([doc.to_array([SENT_START, DEP]).reshape(-1, 2) for doc in docs])
        if flags[:, 1].any():
            raise InputError(
                f"'{self.name}' cannot change the sentences of a Doc that has been parsed. Put it "
                f"before the parser: nlp.add_pipe('{self.factory}', before='parser'), or use "
                "spacy_sbd.add_to(nlp)."
            )
        if not len(flags):
            return
        batch = Batch.take_over(docs)
        if batch.has(PIECES):
            raise self.misplaced("sbd_pauses")
        add_cues(batch)
        scores = self.weigh(batch)
        fixed = fixed_by_marks(batch)
        fixed[batch.tokens < 0] = FORBIDDEN
        edges = np.array([0, *accumulate(map(len, docs))])
        given = np.zeros(len(flags) + 1, np.int64)  # the last place stands for "no token"
        given[speaker_changes(batch, scores, fixed)] = FORCED
        if not self.overwrite:
            np.copyto(given[:-1], flags[:, 0].view(np.int64), where=flags[:, 0] > 0)
        given[edges[:-1]] = FORCED
        given[-1] = 0
        np.copyto(fixed, given[batch.tokens], where=given[batch.tokens] != 0, casting="unsafe")
        fixed[batch.firsts] = FORCED
        starts, probabilities = self.decide(batch, scores, fixed)
        starts[batch.firsts], probabilities[batch.firsts] = False, 0.0  # marks may precede these
        self._write(batch, edges, given, starts, probabilities)

    def _write(
        self,
        batch: Batch,
        edges: np.ndarray,
        given: np.ndarray,
        starts: np.ndarray,
        probabilities: np.ndarray,
    ) -> None:
        values = np.full(len(given), FORBIDDEN, np.int64)
        values[batch.tokens[starts]] = FORCED
        np.copyto(values, given, where=given != 0)
        # The `is_sent_start` setter scans the whole Doc on every call.
        column: Any = values.view(np.uint64)[:, None]
        for doc, (start, end) in zip(batch.docs, pairwise(edges.tolist()), strict=True):
            doc.from_array([SENT_START], column[start:end])
        scores = np.zeros(len(given))
        scores[batch.tokens] = probabilities
        scores[given == FORCED] = 1.0
        scored = (scores[:-1] >= _LOWEST_SCORE).nonzero()[0]
        batch.write(SCORE, batch.token_offsets[scored], scores[scored].round(4).tolist())
