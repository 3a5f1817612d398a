"""The `sbd_svm` component."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..errors import InputError
from ..japanese.clauses import Level
from ..japanese.word_classes import classes_of, cluster_vectors
from ..models.chunker import LinearChunker
from ..models.cubic import CubicChunker
from ..models.decoding import FORCED, FREE, GapScores, decode
from ..models.storage import State
from ..models.templates import CONJUGATION_SETS, GROUPS, text_templates
from .batch import Batch
from .detector import Detector
from .evidence import add_register
from .informant import Informant
from .lessons import GetExamples, read_lessons
from .limits import within_cubic_limit
from .settings import require_choice, require_positive, require_probability

# The component that gives each column.
_INFORMANTS = {"clause": "sbd_clauses", "slm": "sbd_slm"}


@dataclass
class SvmModel:
    chunker: LinearChunker | CubicChunker
    classes: np.ndarray
    informants: list[str]  # the columns that other components must give

    def state(self) -> State:
        return {**vars(self), "chunker": self.chunker.state()}


class SvmDetector(Detector[SvmModel]):
    """The paper's left-to-right chunker (section 4).

    threshold: the probability from which a gap is a boundary.
    strong_clauses: also cut at strong clause boundaries, as the CSJ does.
    """

    factory = "sbd_svm"

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        weights: str | None,
        threshold: float,
        strong_clauses: bool,
        overwrite: bool,
        scorer: Callable | None,
    ) -> None:
        require_probability(name, threshold=threshold)
        super().__init__(nlp, name, weights=weights, scorer=scorer)
        self.threshold, self.strong_clauses, self.overwrite = threshold, strong_clauses, overwrite

    @staticmethod
    def restore(state: State) -> SvmModel:
        kind = CubicChunker if "svm" in state["chunker"] else LinearChunker
        chunker = kind.from_state(state["chunker"])
        return SvmModel(chunker, state["classes"], state["informants"])

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        kernel: str = "linear",
        cost: float = 0.005,
        conjugation: str = "form",
        word_classes: str | None = "ja_ginza",
        without: Sequence[str] = (),
        adapt: bool = False,
        max_rows: int = 28_000,
    ) -> None:
        """Train from nothing or, with `adapt`, from the weights that the component has.
        `max_rows` is the most gaps that the cubic kernel fits at once."""
        require_positive(self.name, cost=cost, max_rows=max_rows)
        require_choice(self.name, ("linear", "cubic"), kernel=kernel)
        require_choice(self.name, CONJUGATION_SETS, conjugation=conjugation)
        for group in without:
            require_choice(self.name, GROUPS, without=group)
        informants = self._informants(["clause"], frozen_too=True)
        if adapt and (kernel == "cubic" or isinstance(self.trained.chunker, CubicChunker)):
            raise InputError(f"'{self.name}': only the linear kernel can adapt a trained model.")
        if kernel == "cubic":
            self._model = self._fit_cubic(get_examples, informants, conjugation, cost, max_rows)
            return
        lessons = read_lessons(get_examples, self.name)
        if adapt:
            classes = self.trained.classes
        else:
            classes = cluster_vectors(word_classes) if word_classes else np.zeros(1, np.uint8)
        for lesson in lessons:
            lesson.words.columns["class"] = classes_of(classes, lesson.words.columns["norm"])
        samples = [lesson.sample(lesson.starts, lesson.free) for lesson in lessons]
        if adapt:
            assert isinstance(self.trained.chunker, LinearChunker)
            chunker = self.trained.chunker.adapted(samples, cost=cost)
            self._model = SvmModel(chunker, classes, self.trained.informants)
            return
        for informant in informants:
            informant.teach_column(lessons)
        templates = text_templates(conjugation, (*without, *([] if word_classes else ["classes"])))
        extra = [spec for informant in informants for spec in informant.templates]
        chunker = LinearChunker.fit(samples, templates=templates, cost=cost, extra_context=extra)
        self._model = SvmModel(chunker, classes, [informant.column for informant in informants])

    def _fit_cubic(
        self,
        get_examples: GetExamples,
        informants: Sequence[Informant],
        conjugation: str,
        cost: float,
        max_rows: int,
    ) -> SvmModel:
        if any(informant.column != "clause" for informant in informants):
            raise InputError(f"'{self.name}': only the linear kernel can learn from 'sbd_slm'.")
        sized = ((example, len(example.text)) for example in get_examples())
        lessons = read_lessons(lambda: within_cubic_limit(sized), self.name)
        informants[-1].teach_column(lessons)
        samples = [lesson.sample(lesson.starts, lesson.free) for lesson in lessons]
        chunker = CubicChunker.fit(samples, conjugation=conjugation, cost=cost, max_rows=max_rows)
        return SvmModel(chunker, np.zeros(1, np.uint8), ["clause"])

    def _informants(self, needed: Sequence[str], *, frozen_too: bool = False) -> list[Informant]:
        found = [c for c in self.predecessors(frozen_too=frozen_too) if isinstance(c, Informant)]
        for column in set(needed) - {informant.column for informant in found}:
            raise self.misplaced(_INFORMANTS[column])
        return found

    def weigh(self, batch: Batch) -> GapScores:
        model, words = self.trained, batch.words
        for informant in self._informants(model.informants):
            informant.read_column(batch)
        add_register(words)
        words.columns["class"] = classes_of(model.classes, words.columns["norm"])
        return model.chunker.score(words)

    def decide(
        self, batch: Batch, scores: GapScores, fixed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        if self.strong_clauses:
            fixed[(batch.words.columns["clause"] == Level.STRONG) & (fixed == FREE)] = FORCED
        return decode(batch.words, scores, fixed, self.threshold)
