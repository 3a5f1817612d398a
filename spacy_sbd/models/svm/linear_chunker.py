"""The default chunker: a linear SVM, fitted in two blocks.

The text block weighs the words, and a network may add its view to that margin. The context block
weighs the margin against the clause tag, pauses and other evidence, and the preceding decisions.
It is fitted on talks that the text models have not seen, since margins on training text are too
good to be true.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ...errors import InputError
from ..boundary_model import Context, GapScores
from ..gap_evidence import Evidence
from ..storage import State
from ..words import REACH_BACK, LabelledWords, WordTable, gather
from .decoder import STATES, states_at
from .feature_sets import CONTEXT
from .fitting import WeightTable, feature_rows, fit_focused, fit_svm, fit_with_held_out, subsample
from .gap_filter import fit_filter, passes_filter, widened
from .history import HISTORY_SPAN, REGISTER_SPAN, cue_columns, describe_context
from .network import CONTEXT as NETWORK_CONTEXT
from .network import Network
from .network_fitting import fit_network
from .templates import Templates
from .trust import weigh_evidence

_TEXT_BITS, _CONTEXT_BITS = 22, 16
_SLOTS = 1 << STATES.bit_length()
_CONTEXT_ROWS = 600_000
_CONTEXT_COST = 0.002
# A model that has seen fewer stops, right and wrong, is not left to judge them.
_FEWEST_STOPS = 5000


@dataclass
class LinearChunker:
    kind: ClassVar[str] = "linear"

    candidates: np.ndarray
    text: WeightTable
    context: WeightTable  # a classifier per state of the decoder
    text_weight: float
    calibration: list[float]  # the slope and intercept that turn a margin into log odds
    evidence_weights: Sequence[float] = ()  # for `Trust.odds`; format 1 has none
    network: Network | None = None
    network_weight: float = 0.0  # what a unit of its log odds adds to the text margin
    judges_stops: bool = False

    @classmethod
    def fit(
        cls,
        batches: Sequence[LabelledWords],
        *,
        templates: Templates,
        cost: float,
        extra_context: Sequence[str] = (),
        passes: float = 0,
    ) -> "LinearChunker":
        """`extra_context` are further templates for the context block, and `passes` is how often
        a network reads the talks: 0 for no network."""
        candidates = fit_filter(batches)
        gaps = [_candidate_gaps(candidates, batch.words) for batch in batches]
        network, weight = None, 0.0
        if passes:
            taught = [batch.relabelled(batch.labels, ~batch.held_out) for batch in batches]
            network = fit_network(taught, passes)
            text = fit_focused(templates, taught, gaps, bits=_TEXT_BITS, cost=cost)
            held = [
                (b, at[b.held_out[at]])
                for b, at in zip(batches, gaps, strict=True)
                if b.held_out.any()
            ]
            batches, gaps = [batch for batch, _ in held], [at for _, at in held]
            text, weight = _blend(text, network, batches, gaps)
            margins = [_margins(text, network, weight, batch.words, at) for batch, at in held]
        else:
            text, margins = fit_with_held_out(templates, batches, gaps, bits=_TEXT_BITS, cost=cost)
        context = _fit_context(batches, gaps, margins, Templates([*CONTEXT.specs, *extra_context]))
        stops = sum(
            np.count_nonzero(batch.words.columns["stop"][at])
            for batch, at in zip(batches, gaps, strict=True)
        )
        return cls(candidates, text, *context, network, weight, bool(stops >= _FEWEST_STOPS))

    def adapted(
        self, batches: Sequence[LabelledWords], costs: Sequence[float]
    ) -> Iterator["LinearChunker"]:
        """This model with its text block moved towards a few more talks, for each C in turn."""
        text, words = self.text, [batch.words for batch in batches]
        candidates = widened(self.candidates, batches)
        gaps = [_candidate_gaps(candidates, batch.words) for batch in batches]
        gaps = [at[batch.weights[at] > 0] for batch, at in zip(batches, gaps, strict=True)]
        labels, weights = gather(batches, gaps, "labels") > 0, gather(batches, gaps, "weights")
        _require_both(labels)
        rows = feature_rows(text.templates, text.bits, words, gaps)
        used, places = np.unique(rows, return_inverse=True)
        rows, bits = places.reshape(rows.shape).astype(np.int32), len(used).bit_length()
        margins = np.concatenate(list(map(self._text_margins, words, gaps)))
        for cost in costs:
            fit = fit_svm(rows, labels, weights, bits=bits, cost=cost, offsets=margins[:, None])
            if (scale := fit.offset_weights[0]) <= 0:
                raise InputError("These boundaries are too unlike sentence ends to adapt to.")
            changes = fit.weights[: len(used)] / scale
            moved = text.shifted(used, changes, fit.bias / scale)
            yield replace(self, candidates=candidates, text=moved)

    @classmethod
    def from_state(cls, state: State) -> "LinearChunker":
        tables: State = {name: WeightTable.from_state(state[name]) for name in ("text", "context")}
        if state.get("network"):
            tables["network"] = Network(**state["network"])
        return cls(**(state | tables))

    def state(self) -> State:
        parts = vars(self).items()
        return {key: part.state() if hasattr(part, "state") else part for key, part in parts}

    @property
    def reach(self) -> Context:
        """The words that a gap's score depends on, through the margins of earlier gaps too."""
        text = Context(REGISTER_SPAN + REACH_BACK, self.text.templates.ahead)
        behind, ahead = map(max, text, NETWORK_CONTEXT if self.network else text)
        return Context(behind + HISTORY_SPAN, ahead)

    @property
    def reads_register(self) -> bool:
        return "register" in self.text.templates.columns

    def _text_margins(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        return _margins(self.text, self.network, self.network_weight, words, gaps)

    def score(self, words: WordTable) -> GapScores:
        """Log odds for each candidate gap and decoder state."""
        gaps = _candidate_gaps(self.candidates, words)
        gaps, margins = describe_context(words, gaps, self._text_margins(words, gaps))
        slope, intercept = self.calibration
        shared = slope * self.text_weight * margins + intercept
        if not self.evidence_weights:
            words.columns.update(cue_columns(words, gaps))
        elif trust := weigh_evidence(words, gaps, margins):
            shared += slope * (trust.odds @ self.evidence_weights) + trust.careful
        return GapScores(gaps, slope * self.context.margins(words, gaps) + shared[:, None])


def _margins(
    text: WeightTable, network: Network | None, weight: float, words: WordTable, gaps: np.ndarray
) -> np.ndarray:
    margins = text.margins(words, gaps)
    return margins + weight * network.log_odds(words, gaps) if network else margins


def _blend(
    text: WeightTable,
    network: Network,
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
) -> tuple[WeightTable, float]:
    """Fit an SVM to the two views. Gives the text block, rescaled, and the network's weight."""
    from sklearn.svm import LinearSVC

    pairs = zip((batch.words for batch in batches), gaps, strict=True)
    views = np.concatenate([np.c_[text.margins(*pair), network.log_odds(*pair)] for pair in pairs])
    labels = gather(batches, gaps, "labels")
    _require_both(labels)
    svm = LinearSVC(dual=False).fit(views, labels, sample_weight=gather(batches, gaps, "weights"))
    (scale, weight), bias = svm.coef_[0], svm.intercept_[0]
    scaled = WeightTable.rounded(
        text.templates, scale * text.real_weights(), scale * text.bias + bias
    )
    return scaled, float(weight)


def _require_both(labels: np.ndarray) -> None:
    if labels.all() or not labels.any():
        raise InputError("The training corpus has too few sentences to learn from; add more.")


def _candidate_gaps(candidates: np.ndarray, words: WordTable) -> np.ndarray:
    passes = passes_filter(candidates, words)
    words.columns["filtered"] = (~passes).view(np.uint8)
    return (words.columns["cues"] | passes.view(np.uint8)).nonzero()[0]


def _fit_context(
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    held_out: Sequence[np.ndarray],
    context: Templates,
) -> tuple[WeightTable, float, list[float], list[float]]:
    from sklearn.linear_model import LogisticRegression

    scored, offsets, rows = [], [], []
    for batch, at, margins in zip(batches, gaps, held_out, strict=True):
        words = replace(batch.words, columns=dict(batch.words.columns))
        # The states are those that a decoder would reach, mistakes included.
        starts = np.where(batch.weights > 0, False, batch.labels > 0)
        starts[words.first] = True
        starts[at[margins > 0]] = True
        at, margins = describe_context(words, at, margins)
        trust = weigh_evidence(words, at, margins)
        offsets.append(np.c_[margins, trust.odds if trust else np.zeros((len(at), len(Evidence)))])
        # Each feature counts once by itself, and once together with the state.
        static = context.rows(words, at, _CONTEXT_BITS) * _SLOTS
        rows.append(
            np.hstack([static, static + states_at(starts, at)[:, None].astype(np.int32) + 1])
        )
        scored.append(at)
    chosen, weights = subsample(gather(batches, scored, "weights"), _CONTEXT_ROWS)
    labels = gather(batches, scored, "labels")[chosen] > 0
    _require_both(labels)
    features, margins = np.concatenate(rows)[chosen], np.concatenate(offsets)[chosen]
    bits = _CONTEXT_BITS + STATES.bit_length()
    fit = fit_svm(features, labels, weights, bits=bits, cost=_CONTEXT_COST, offsets=margins)
    totals = fit.margins(features) + margins @ fit.offset_weights
    platt = LogisticRegression().fit(totals[:, None], labels, sample_weight=weights)
    slots = fit.weights.reshape(-1, _SLOTS)
    return (
        WeightTable.rounded(context, slots[:, :1] + slots[:, 1 : STATES + 1], np.array(fit.bias)),
        float(fit.offset_weights[0]),
        [float(platt.coef_[0, 0]), float(platt.intercept_[0])],
        fit.offset_weights[1:].tolist(),
    )
