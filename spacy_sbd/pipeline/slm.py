"""The `sbd_slm` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..japanese.clauses import match_candidates
from ..models.cues import Cue
from ..models.decoding import GapScores
from ..models.features import Words
from ..models.ngram import ORDERS
from ..models.ngram_query import LanguageModel, import_kenlm
from ..models.ngram_search import best_beta, search
from ..models.storage import State
from .batch import Batch
from .component import BUNDLED
from .detector import Detector
from .extensions import SLM_GAIN
from .informant import Informant
from .lessons import GetExamples, Lesson
from .settings import require_choice, require_positive
from .slm_tokens import Spellings, Vocabulary, estimate_model, read_spelled_lessons

PAUSE_RULES = ("always", "never", "conditional")

# The classes in which an SVM sees a boundary's gain.
_GAINS = np.array([-7.0, -5.0, -3.5, -2.0, -1.0, 0.0, 1.0, 2.0, 3.5, 5.0, 7.0])


def find_candidates(words: Words, pause_rule: str) -> np.ndarray:
    """The gaps at which the paper's P(X|Y) is 1. An unknown pause rules nothing out."""
    columns = words.columns
    matched, settled = match_candidates(columns["role"], columns["traits"])
    if pause_rule != "never":
        paused = (columns["pause"] == 0) | (columns["cues"] & Cue.SILENCE.value > 0)
        matched &= paused | settled if pause_rule == "conditional" else paused
    return words.gaps[matched[words.gaps]]


@dataclass
class SlmModel:
    language_model: LanguageModel
    betas: dict[str, float] = field(default_factory=dict)  # by pause rule, if tuned

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.language_model)

    def state(self) -> State:
        contents = np.frombuffer(self.language_model.contents(), np.uint8)
        return {"language_model": contents, "betas": self.betas}


class SlmDetector(Detector[SlmModel], Informant):
    """The paper's language-model detector (section 3).

    weights: also the path of an ARPA or KenLM binary file.
    pause_rule: whether a candidate needs a pause: "always", "never" or "conditional" on its words.
    beta: what each boundary adds to the natural log likelihood; None takes the tuned value.
    boundaries: when off, only `token._.sbd_slm_gain` is set, for a later `sbd_svm` to use.
    """

    factory = "sbd_slm"
    column = "slm"
    templates = ("slm+1", "slm+1 margin+1", "slm+1 role-1")

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        weights: str | None,
        pause_rule: str,
        beta: float | None,
        boundaries: bool,
        overwrite: bool,
        scorer: Callable | None,
    ) -> None:
        import_kenlm()
        require_choice(name, PAUSE_RULES, pause_rule=pause_rule)
        super().__init__(nlp, name, weights=weights, scorer=scorer)
        self.pause_rule, self.beta = pause_rule, beta
        self.boundaries, self.overwrite = boundaries, overwrite
        self._supplied = weights not in (None, BUNDLED) and Path(weights or "").suffix != ".npz"
        if weights and self._supplied:
            self._model = SlmModel(LanguageModel(Path(weights)))
        # What `teach_column` needs of the training run.
        self._spellings: Spellings | None = None
        self._estimate: Callable[..., LanguageModel] | None = None

    @staticmethod
    def restore(state: State) -> SlmModel:
        return SlmModel(LanguageModel(state["language_model"].tobytes()), state.get("betas", {}))

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        order: int = 3,
        min_count: int = 10,
        max_ngrams: int = 850_000,
        dev: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Estimate a model, unless `weights` supplies one, and tune beta on the reader `dev`."""
        require_positive(self.name, min_count=min_count, max_ngrams=max_ngrams)
        if order not in ORDERS:
            raise InputError(f"'{self.name}': order is {order}; kenlm reads orders 2 to 6.")
        if self._supplied:
            self.trained.language_model.check()
        tuning = dev and read_spelled_lessons(partial(dev, self.nlp), self.name)
        lessons, spellings = read_spelled_lessons(get_examples, self.name)
        if not self._supplied:
            self._estimate = partial(
                estimate_model, order=order, min_count=min_count, max_ngrams=max_ngrams
            )
            self._model = SlmModel(self._estimate(lessons, spellings))
        if tuning:
            self.trained.betas = _tune(self.trained.language_model, *tuning)
        self._spellings = None if self.boundaries else spellings

    def annotate(self, docs: Sequence[Doc]) -> None:
        if self.boundaries:
            super().annotate(docs)
            return
        batch = Batch(docs)
        gaps = find_candidates(batch.words, "never")
        gaps = gaps[batch.tokens[gaps] >= 0]
        batch.write(SLM_GAIN, batch.cuts[gaps], self._gains(batch, gaps).round(3).tolist())

    def weigh(self, batch: Batch) -> GapScores:
        gaps = find_candidates(batch.words, self.pause_rule)
        return GapScores(gaps, self._gains(batch, gaps)[:, None] + self._beta())

    def decide(
        self, batch: Batch, scores: GapScores, fixed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        tokens = batch.words.columns["token"]
        return search(self.trained.language_model, tokens, batch.words, scores, fixed, self._beta())

    def _beta(self) -> float:
        return self.trained.betas.get(self.pause_rule, 0.0) if self.beta is None else self.beta

    def _gains(self, batch: Batch, gaps: np.ndarray) -> np.ndarray:
        # Kept with the words for `decide`.
        tokens = batch.words.columns["token"] = self.trained.vocabulary.tokens_of_batch(batch)
        return self.trained.language_model.gains(tokens, gaps, batch.words.first[gaps])

    def read_column(self, batch: Batch) -> None:
        offsets, gains = batch.read(SLM_GAIN)
        column = batch.words.columns[self.column] = np.zeros(len(batch.words), np.uint8)
        column[batch.words_at(offsets)] = _GAINS.searchsorted(gains) + 1
        column[0] = 0

    def teach_column(self, lessons: Sequence[Lesson]) -> None:
        if self._spellings is None:
            raise InputError(
                f"An SVM can learn from '{self.name}' only if that has boundaries = false and is "
                "initialized with it, not frozen. See configs/combined.cfg."
            )
        for lesson in lessons:
            lesson.words.columns[self.column] = np.zeros(len(lesson.words), np.uint8)
        for fold in (0, 1):
            model = self.trained.language_model  # a supplied one has seen neither fold
            if self._estimate:
                model = self._estimate(lessons, self._spellings, without_fold=fold)
            vocabulary = Vocabulary(model, self._spellings)
            for lesson in lessons:
                gaps = find_candidates(lesson.words, "never")
                gaps = gaps[lesson.folds[gaps] == fold]
                gains = _lesson_gains(vocabulary, lesson, gaps)
                lesson.words.columns[self.column][gaps] = _GAINS.searchsorted(gains) + 1


def _lesson_gains(vocabulary: Vocabulary, lesson: Lesson, gaps: np.ndarray) -> np.ndarray:
    words = lesson.words
    return vocabulary.model.gains(vocabulary.tokens_of(words), gaps, words.first[gaps])


def _tune(
    model: LanguageModel, lessons: Sequence[Lesson], spellings: Spellings
) -> dict[str, float]:
    vocabulary = Vocabulary(model, spellings)
    boundaries = sum(int(lesson.starts[lesson.free].sum()) for lesson in lessons)
    betas = {}
    for rule in PAUSE_RULES:
        gains, labels = [], []
        for lesson in lessons:
            gaps = find_candidates(lesson.words, rule)
            gaps = gaps[lesson.free[gaps]]
            gains.append(_lesson_gains(vocabulary, lesson, gaps))
            labels.append(lesson.starts[gaps])
        if any(map(np.any, labels)):
            betas[rule] = best_beta(np.concatenate(gains), np.concatenate(labels), boundaries)
    return betas
