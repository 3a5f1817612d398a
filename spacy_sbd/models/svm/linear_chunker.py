"""The default chunker: a linear SVM, fitted in two blocks.

The text block weighs the words. The context block weighs the text margin against the clause tag,
pauses and other cues, and the preceding decisions. It is fitted on margins from text blocks that
had not seen the talk, since margins on training text are too good to be true.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ...errors import InputError
from ..boundary_model import GapScores
from ..storage import State
from ..words import LabelledWords, WordTable, gather
from .decoder import STATES, states_at
from .feature_sets import CONTEXT
from .fitting import WeightTable, feature_rows, fit_svm, fit_with_held_out, subsample
from .gap_filter import fit_filter, passes_filter
from .history import describe_context
from .templates import Templates

_TEXT_BITS, _CONTEXT_BITS = 22, 16
_SLOTS = 1 << STATES.bit_length()
_CONTEXT_ROWS = 600_000
_FEWEST_TO_ADAPT = 30
_CONTEXT_COST = 0.005


@dataclass
class LinearChunker:
    kind: ClassVar[str] = "linear"

    candidates: np.ndarray
    text: WeightTable
    context: WeightTable  # a classifier per state of the decoder
    text_weight: float
    calibration: list[float]  # the slope and intercept that turn a margin into log odds

    @classmethod
    def fit(
        cls,
        batches: Sequence[LabelledWords],
        *,
        templates: Templates,
        cost: float,
        extra_context: Sequence[str] = (),
    ) -> "LinearChunker":
        """`extra_context` are further templates for the context block."""
        candidates = fit_filter(batches)
        gaps = [_candidate_gaps(candidates, batch.words) for batch in batches]
        text, held_out = fit_with_held_out(templates, batches, gaps, bits=_TEXT_BITS, cost=cost)
        context = Templates([*CONTEXT.specs, *extra_context])
        return cls(candidates, text, *_fit_context(batches, gaps, held_out, context))

    def adapted(self, batches: Sequence[LabelledWords], *, cost: float) -> "LinearChunker":
        """This model, with its text block moved towards a few more talks."""
        text = self.text
        gaps = [_candidate_gaps(self.candidates, batch.words) for batch in batches]
        words = [batch.words for batch in batches]
        labels = gather(batches, gaps, "labels") > 0
        if labels.sum() < _FEWEST_TO_ADAPT or labels.all():
            raise InputError(
                f"Adapting needs {_FEWEST_TO_ADAPT} or more sentence boundaries, and a few hundred "
                f"are better. This corpus has {labels.sum()}."
            )
        fit = fit_svm(
            feature_rows(text.templates, text.bits, words, gaps),
            labels,
            gather(batches, gaps, "weights"),
            bits=text.bits,
            cost=cost,
            offsets=np.concatenate(list(map(text.margins, words, gaps))),
        )
        if fit.offset_weight <= 0:
            raise InputError(
                "These boundaries are too unlike sentence ends to adapt to; train afresh."
            )
        weights = text.real_weights() + fit.weights / fit.offset_weight
        bias = text.bias + fit.bias / fit.offset_weight
        return replace(self, text=WeightTable.rounded(text.templates, weights, bias))

    @classmethod
    def from_state(cls, state: State) -> "LinearChunker":
        tables: State = {name: WeightTable.from_state(state[name]) for name in ("text", "context")}
        return cls(**(state | tables))

    def state(self) -> State:
        parts = vars(self).items()
        return {key: part.state() if isinstance(part, WeightTable) else part for key, part in parts}

    def score(self, words: WordTable) -> GapScores:
        gaps = _candidate_gaps(self.candidates, words)
        gaps, margins = describe_context(words, gaps, self.text.margins(words, gaps))
        totals = self.text_weight * margins[:, None] + self.context.margins(words, gaps)
        slope, intercept = self.calibration
        return GapScores(gaps, slope * totals + intercept)


def _candidate_gaps(candidates: np.ndarray, words: WordTable) -> np.ndarray:
    passes = passes_filter(candidates, words)
    words.columns["filtered"] = (~passes).view(np.uint8)
    return (passes | (words.columns["cues"] > 0)).nonzero()[0]


def _fit_context(
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    held_out: Sequence[np.ndarray],
    context: Templates,
) -> tuple[WeightTable, float, list[float]]:
    from sklearn.linear_model import LogisticRegression

    scored, offsets, rows = [], [], []
    for batch, at, margins in zip(batches, gaps, held_out, strict=True):
        words = replace(batch.words, columns=dict(batch.words.columns))
        # The states are those that a decoder would reach, mistakes included.
        starts = np.where(batch.weights > 0, False, batch.labels > 0)
        starts[words.first] = True
        starts[at[margins > 0]] = True
        at, margins = describe_context(words, at, margins)
        # Each feature counts once by itself, and once together with the state.
        static = context.rows(words, at, _CONTEXT_BITS) * _SLOTS
        rows.append(
            np.hstack([static, static + states_at(starts, at)[:, None].astype(np.int32) + 1])
        )
        scored.append(at)
        offsets.append(margins)
    chosen, weights = subsample(gather(batches, scored, "weights"), _CONTEXT_ROWS)
    labels = gather(batches, scored, "labels")[chosen] > 0
    if labels.all() or not labels.any():
        raise InputError("The training corpus has too few sentences to learn from; add more.")
    features, margins = np.concatenate(rows)[chosen], np.concatenate(offsets)[chosen]
    bits = _CONTEXT_BITS + STATES.bit_length()
    fit = fit_svm(features, labels, weights, bits=bits, cost=_CONTEXT_COST, offsets=margins)
    totals = fit.margins(features) + fit.offset_weight * margins
    platt = LogisticRegression().fit(totals[:, None], labels, sample_weight=weights)
    slots = fit.weights.reshape(-1, _SLOTS)
    return (
        WeightTable.rounded(context, slots[:, :1] + slots[:, 1 : STATES + 1], np.array(fit.bias)),
        float(fit.offset_weight),
        [float(platt.coef_[0, 0]), float(platt.intercept_[0])],
    )
