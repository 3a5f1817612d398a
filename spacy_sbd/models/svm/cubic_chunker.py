"""The paper's own chunker: an SVM with the kernel (1 + x·y)³ over the features of its Table 2.

Every feature is one value in one slot, so x·y counts the slots in which two gaps agree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from tqdm import tqdm

from ...errors import InputError
from ..boundary_model import Context, GapScores
from ..gap_evidence import Evidence
from ..storage import State
from ..words import LabelledWords, WordTable, gather
from .decoder import STATES, states_at
from .feature_sets import table_2
from .gap_filter import fit_filter, passes_filter
from .templates import Templates

# By decoder state, whether the previous tag is E and whether the one before it is.
_TAGS = np.eye(STATES, 2, dtype=np.uint32)
_TAG_CODES = _TAGS + np.array([0, 2], np.uint32)

_BLOCK = 64  # gaps at a time, so that their kernel values stay in the cache
_ROUNDS = 4
# About a million words, where the paper had 424,000.
MAX_CUBIC_CHARACTERS = 1_800_000
# A gap outside the working set joins it if its margin falls this far short of 1.
_TOLERANCE = 0.02


def encode(
    templates: Templates, words: WordTable, gaps: np.ndarray, states: np.ndarray
) -> np.ndarray:
    """A row for each gap, with the code of the feature in each slot."""
    return np.hstack([templates.hashes(words, gaps).T, _TAG_CODES[states]])


class _OneHot:
    """Rows of feature codes as a sparse matrix, for products with other such rows."""

    def __init__(self, rows: np.ndarray) -> None:
        from scipy import sparse

        self.codes, columns = np.unique(rows.ravel(), return_inverse=True)
        pointers = np.arange(0, rows.size + 1, rows.shape[1])
        self.matrix = sparse.csr_matrix((np.ones(rows.size, np.uint8), columns, pointers)).tocsc()

    def products(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """x·y for each of our rows and each of `rows`, a block of those at a time."""
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            found = self.codes.searchsorted(block).clip(0, len(self.codes) - 1)
            known = self.codes[found] == block
            columns, places = np.unique(found[known], return_inverse=True)
            dense = np.zeros((len(columns), len(block)), np.uint8)
            dense[places, known.nonzero()[0]] = 1
            yield self.matrix[:, columns] @ dense


@dataclass
class CubicSvm:
    """A fitted SVM with the cubic kernel, over rows that `encode` gives."""

    vectors: np.ndarray  # the support vectors, as `encode` gives them
    coefficients: np.ndarray
    bias: float

    @classmethod
    def fit(
        cls, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, cost: float
    ) -> tuple["CubicSvm", np.ndarray]:
        """The exact solution, and which rows support it. Takes 8 bytes per pair of rows."""
        from sklearn.svm import SVC

        if labels.all() or not labels.any():
            raise InputError("The training corpus has too few sentences to learn from; add more.")
        kernel = np.empty((len(rows), len(rows)))
        cubes = (np.arange(256.0) + 1) ** 3
        for number, products in enumerate(_OneHot(rows).products(rows)):
            kernel[number * _BLOCK : (number + 1) * _BLOCK] = cubes[products.T.copy()]
        svm = SVC(C=cost, kernel="precomputed").fit(kernel, labels, sample_weight=weights)
        return cls(rows[svm.support_], svm.dual_coef_[0], float(svm.intercept_[0])), svm.support_

    @cached_property
    def _expansion(self) -> tuple[_OneHot, list[Any]]:
        """With p static slots in common and s for the rest, (p + s)³ is a polynomial in p."""
        shifts = 1 + (_TAG_CODES[:, None] == self.vectors[:, -2:]).sum(axis=2)
        terms = [self.coefficients * factor for factor in (shifts**3, 3 * shifts**2, 3 * shifts)]
        return _OneHot(self.vectors[:, :-2]), [terms[0].sum(axis=1, keepdims=True), *terms[1:]]

    def margins(self, rows: np.ndarray) -> np.ndarray:
        """Per row and decoder state, whatever tags the rows were encoded with."""
        vectors, (constant, linear, square) = self._expansion
        margins = [np.zeros((STATES, 0))]
        for products in vectors.products(rows[:, :-2]):
            power = products.astype(np.float64)
            total = constant + linear @ power
            power *= products
            total += square @ power
            power *= products
            margins.append(total + self.coefficients @ power)
        return np.hstack(margins).T + self.bias


@dataclass
class CubicChunker:
    kind: ClassVar[str] = "cubic"
    reach: ClassVar[Context] = Context(behind=4, ahead=3)
    judges_stops: ClassVar[bool] = False
    reads_register: ClassVar[bool] = False

    candidates: np.ndarray
    templates: Templates
    svm: CubicSvm
    slope: float  # turns a margin into log odds, so that a threshold of 0.5 is the SVM's own

    @classmethod
    def fit(
        cls, batches: Sequence[LabelledWords], *, conjugation: str, cost: float, max_rows: int
    ) -> "CubicChunker":
        """`max_rows` is the most gaps that are fitted at once."""
        candidates, templates = fit_filter(batches), table_2(conjugation)
        gaps, rows, states = [], [], []
        for batch in batches:
            at = _candidate_gaps(candidates, batch.words)
            gaps.append(at[batch.weights[at] > 0])
            starts = batch.labels > 0
            starts[batch.words.first] = True
            states.append(states_at(starts, gaps[-1]))
            rows.append(encode(templates, batch.words, gaps[-1], states[-1]))
        labels, weights, folds = (gather(batches, gaps, n) for n in ("labels", "weights", "folds"))
        task = _Task(np.concatenate(rows), np.concatenate(states), labels > 0, weights, cost)
        return cls(candidates, templates, *task.solve(folds, max_rows))

    @classmethod
    def from_state(cls, state: State) -> "CubicChunker":
        templates = Templates(state["templates"])
        return cls(state["candidates"], templates, CubicSvm(**state["svm"]), state["slope"])

    def state(self) -> State:
        svm = {name: getattr(self.svm, name) for name in ("vectors", "coefficients", "bias")}
        return {**vars(self), "templates": self.templates.specs, "svm": svm}

    def score(self, words: WordTable) -> GapScores:
        """Log odds for each candidate gap and decoder state."""
        gaps = _candidate_gaps(self.candidates, words)
        rows = encode(self.templates, words, gaps, np.zeros_like(gaps))
        return GapScores(gaps, self.slope * self.svm.margins(rows))


def _candidate_gaps(candidates: np.ndarray, words: WordTable) -> np.ndarray:
    paused = words.columns["cues"] & Evidence.SILENCE.value > 0
    return (passes_filter(candidates, words) | paused).nonzero()[0]


@dataclass
class _Task:
    """Solves a problem too large for one kernel matrix.

    It fits some of the gaps, then refits on the support vectors and the gaps that it got wrong.
    Only those shape an SVM, so this tends to the exact solution if they all fit.
    """

    rows: np.ndarray
    states: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    cost: float

    def solve(self, folds: np.ndarray, max_rows: int) -> tuple[CubicSvm, float]:
        rng = np.random.default_rng(0)
        everything = np.arange(len(self.rows))
        svm, support = self._fit(rng.permutation(everything[folds == 0])[: max_rows // 2])
        margins = self._margins(svm, everything)
        slope = _slope(margins[folds == 1], self.labels[folds == 1])
        if len(self.rows) <= max_rows:
            return self._fit(everything)[0], slope
        for number in tqdm(range(_ROUNDS), "cubic SVM", unit=" rounds", disable=None, leave=False):
            others = np.setdiff1d(everything, support)
            latest = self._margins(svm, others) if number else margins[others]
            wrong = others[np.where(self.labels[others], latest, -latest) < 1 - _TOLERANCE]
            if not len(wrong):
                break
            # Room is made by dropping the weakest support vectors. Newcomers are drawn at random:
            # the worst alone are mostly noise in the labels.
            staying = max_rows - min(len(wrong), max_rows // 5)
            support = support[np.argsort(-abs(svm.coefficients))[:staying]]
            svm, support = self._fit(np.append(support, rng.permutation(wrong))[:max_rows])
        return svm, slope

    def _fit(self, chosen: np.ndarray) -> tuple[CubicSvm, np.ndarray]:
        chosen = chosen[np.lexsort((chosen, self.labels[chosen]))]  # libsvm's order of reading
        arrays = (self.rows[chosen], self.labels[chosen], self.weights[chosen])
        svm, support = CubicSvm.fit(*arrays, self.cost)
        return svm, chosen[support]

    def _margins(self, svm: CubicSvm, chosen: np.ndarray) -> np.ndarray:
        return svm.margins(self.rows[chosen])[np.arange(len(chosen)), self.states[chosen]]


def _slope(margins: np.ndarray, labels: np.ndarray) -> float:
    from sklearn.linear_model import LogisticRegression

    if labels.all() or not labels.any():
        return 1.0
    platt = LogisticRegression(fit_intercept=False).fit(margins[:, None], labels)
    return max(float(platt.coef_[0, 0]), 1.0)
