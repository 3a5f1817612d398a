"""Linear SVMs over hashed feature conjunctions."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..storage import State
from ..words import LabelledWords, WordTable, gather, scatter
from .templates import Templates

# Weights are whole multiples of this, so a sum does not depend on how gaps are batched.
_STEP = 1 / 256
# The most rows fitted at once. liblinear takes about 3 KB for each row of the text features.
_ROUGH_ROWS, _FINAL_ROWS = 400_000, 2_500_000
_SLOW_ROWS = 300_000  # from here a fit is announced
_EASY_MARGIN, _EASY_STRIDE = 0.85, 12
# A dense column is scaled up so that regularisation leaves its weight alone.
_OFFSET_SCALE = 5.0
_FORMAT_1_AHEAD = 6


@dataclass
class WeightTable:
    """A fitted linear model: a weight for each hashed feature, and a bias."""

    templates: Templates
    weights: np.ndarray  # int16: a row per hash, and a column per classifier if there are several
    bias: np.ndarray

    @classmethod
    def rounded(cls, templates: Templates, weights: np.ndarray, bias: np.ndarray) -> "WeightTable":
        steps = np.rint(weights / _STEP).clip(-32767, 32767).astype(np.int16)
        return cls(templates, steps, np.asarray(bias, np.float64))

    @classmethod
    def from_state(cls, state: State) -> "WeightTable":
        return cls(
            Templates(state["templates"], state.get("ahead", _FORMAT_1_AHEAD)),
            state["weights"],
            state["bias"],
        )

    def state(self) -> State:
        return {
            "templates": self.templates.specs,
            "ahead": self.templates.ahead,
            "weights": self.weights,
            "bias": self.bias,
        }

    @property
    def bits(self) -> int:
        return len(self.weights).bit_length() - 1

    def real_weights(self) -> np.ndarray:
        return self.weights * _STEP

    def shifted(self, rows: np.ndarray, changes: np.ndarray, bias: float) -> "WeightTable":
        """A copy with `changes` added to the weights of some rows, and `bias` to its own."""
        weights = self.weights.copy()
        weights[rows] = np.rint(weights[rows] + changes / _STEP).clip(-32767, 32767)
        return WeightTable(self.templates, weights, np.asarray(self.bias + bias))

    def margins(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """The score of each of `gaps`: (gaps,), or (gaps, classifiers) if there are several."""
        return self.templates.sums(self.weights, words, gaps) * _STEP + self.bias


@dataclass
class Fit:
    """What `fit_svm` found, before it is rounded into a `WeightTable`."""

    weights: np.ndarray
    bias: float
    offset_weights: np.ndarray

    def margins(self, rows: np.ndarray) -> np.ndarray:
        weights = self.weights.astype(np.float32)
        blocks = np.array_split(rows, len(rows) // 20_000 + 1)
        return np.concatenate([weights.take(block).sum(axis=1) for block in blocks]) + self.bias


def feature_rows(
    templates: Templates, bits: int, words: Sequence[WordTable], gaps: Sequence[np.ndarray]
) -> np.ndarray:
    """(gaps, templates) feature indices for the given gaps of each batch."""
    rows = np.empty((sum(map(len, gaps)), len(templates)), np.int32)
    end = 0
    for table, at in zip(words, gaps, strict=True):
        rows[end : end + len(at)] = templates.rows(table, at, bits)
        end += len(at)
    return rows


def fit_svm(
    rows: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    *,
    bits: int,
    cost: float,
    offsets: np.ndarray | None = None,
) -> Fit:
    """Fit to rows of feature indices. `offsets` are (gaps, columns) real numbers to build on,
    such as another model's margins."""
    from scipy import sparse
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    size = 1 << bits
    if labels.all() or not labels.any():
        return Fit(np.zeros(size), 1.0 if labels.any() else -1.0, np.ones(1))
    if len(rows) >= _SLOW_ROWS:
        print(f"Fitting an SVM to {len(rows):,} gaps", file=sys.stderr, flush=True)
    dense = 1 if offsets is None else offsets.shape[1]
    if offsets is not None:
        rows = np.hstack(
            [rows, np.tile(np.arange(size, size + dense, dtype=np.int32), (len(rows), 1))]
        )
    values = np.ones(rows.shape)
    if offsets is not None:
        values[:, -dense:] = offsets * _OFFSET_SCALE
    pointers = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    matrix = sparse.csr_matrix((values.ravel(), rows.ravel(), pointers), (len(rows), size + dense))
    svm = LinearSVC(C=cost, dual=offsets is None, tol=0.1 if offsets is None else 1e-3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm.set_params(random_state=0, max_iter=100).fit(matrix, labels, sample_weight=weights)
    return Fit(svm.coef_[0, :size], svm.intercept_[0], svm.coef_[0, size:] * _OFFSET_SCALE)


def sampled_rows(
    templates: Templates,
    bits: int,
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    most: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Feature rows, labels and weights for about `most` of the gaps, or for all if fewer."""
    chosen, weights = subsample(gather(batches, gaps, "weights"), most)
    kept = np.zeros(sum(map(len, gaps)), bool)
    kept[chosen] = True
    gaps = [at[keep] for at, keep in zip(gaps, scatter(kept, gaps), strict=True)]
    rows = feature_rows(templates, bits, [batch.words for batch in batches], gaps)
    return rows, gather(batches, gaps, "labels"), weights


def fit_table(
    templates: Templates,
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    *,
    bits: int,
    cost: float,
    most: int,
) -> WeightTable:
    """Fit an SVM with C = `cost` to about `most` of the given gaps of each batch."""
    rows, labels, weights = sampled_rows(templates, bits, batches, gaps, most)
    fit = fit_svm(rows, labels > 0, weights, bits=bits, cost=cost)
    return WeightTable.rounded(templates, fit.weights, np.array(fit.bias))


def fit_with_held_out(
    templates: Templates,
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    *,
    bits: int,
    cost: float,
) -> tuple[WeightTable, list[np.ndarray]]:
    """The SVM of all the gaps, and each gap's margin under a rough SVM of the other fold."""
    held_out = [np.zeros(len(at)) for at in gaps]
    for fold in (0, 1):
        inside = [batch.folds[at] == fold for batch, at in zip(batches, gaps, strict=True)]
        others = [at[~in_fold] for at, in_fold in zip(gaps, inside, strict=True)]
        rough = fit_table(templates, batches, others, bits=bits, cost=cost, most=_ROUGH_ROWS)
        for batch, at, in_fold, margins in zip(batches, gaps, inside, held_out, strict=True):
            margins[in_fold] = rough.margins(batch.words, at[in_fold])
    if sum(map(len, gaps)) > _ROUGH_ROWS:
        batches = list(map(_focused, batches, gaps, held_out))
    return fit_table(templates, batches, gaps, bits=bits, cost=cost, most=_FINAL_ROWS), held_out


def fit_focused(
    templates: Templates,
    batches: Sequence[LabelledWords],
    gaps: Sequence[np.ndarray],
    *,
    bits: int,
    cost: float,
) -> WeightTable:
    """The SVM of all the gaps, where no held-out margins are needed."""
    table = fit_table(templates, batches, gaps, bits=bits, cost=cost, most=_ROUGH_ROWS)
    if sum(map(len, gaps)) <= _ROUGH_ROWS:
        return table
    batches = [
        _focused(b, at, table.margins(b.words, at)) for b, at in zip(batches, gaps, strict=True)
    ]
    return fit_table(templates, batches, gaps, bits=bits, cost=cost, most=_FINAL_ROWS)


def _focused(batch: LabelledWords, gaps: np.ndarray, margins: np.ndarray) -> LabelledWords:
    """Keep one in a few of the gaps that are clearly right, with the weight of them all.

    An SVM is shaped by the gaps near its margin, so this saves time and changes little.
    """
    easy = gaps[np.where(batch.labels[gaps] > 0, margins, -margins) > _EASY_MARGIN]
    weights = batch.weights.copy()
    weights[easy] *= _EASY_STRIDE * (np.arange(len(easy)) % _EASY_STRIDE == 0)
    return replace(batch, weights=weights)


def subsample(weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """About `most` rows at the most, the heavier first, with weights that keep the balance."""
    chances = (weights > 0).astype(np.float64)
    if chances.sum() > most:
        chances = np.minimum(1.0, weights * (most / weights.sum(dtype=np.float64)))
    chosen = np.flatnonzero(np.random.default_rng(0).random(len(weights)) < chances)
    return chosen, weights[chosen] / chances[chosen]
