"""The `sbd_clauses` component."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..japanese.clauses import LEVEL_NAMES
from ..models.storage import State
from ..models.tagger import Tagger, TaggerRecipe, held_out_labels
from ..models.templates import CLAUSES
from .batch import Batch
from .component import TrainedComponent
from .extensions import CLAUSE
from .informant import Informant
from .lessons import GetExamples, Lesson, read_lessons
from .settings import require_positive

_NAMES = np.array(LEVEL_NAMES, object)
_LEVELS = {name: level for level, name in enumerate(LEVEL_NAMES)}


def read_clauses(batch: Batch) -> np.ndarray:
    """The `Level` that the Docs have before each word."""
    offsets, names = batch.read(CLAUSE)
    levels = np.zeros(len(batch.words), np.uint8)
    levels[batch.words_at(offsets)] = list(map(_LEVELS.__getitem__, names))
    levels[0] = 0
    return levels


class ClauseTagger(TrainedComponent[Tagger], Informant):
    """Sets `token._.sbd_clause` to the level of the clause boundary before the token:
    "absolute", "strong" or "weak" (paper, Table 1)."""

    factory = "sbd_clauses"
    column = "clause"
    _recipe: TaggerRecipe | None = None

    @staticmethod
    def restore(state: State) -> Tagger:
        return Tagger.from_state(state)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        cost: float = 0.03,
        max_rows: int = 600_000,
    ) -> None:
        require_positive(self.name, cost=cost, max_rows=max_rows)
        self._recipe = TaggerRecipe(CLAUSES, len(LEVEL_NAMES) - 1, 18, cost, max_rows)
        lessons = read_lessons(get_examples, self.name)
        self._model = Tagger.fit(
            [lesson.sample(lesson.clauses) for lesson in lessons], self._recipe
        )

    def annotate(self, docs: Sequence[Doc]) -> None:
        batch = Batch(docs)
        levels = self.trained.predict(batch.words)
        found = ((levels > 0) & (batch.tokens >= 0)).nonzero()[0]
        batch.write(CLAUSE, batch.cuts[found], _NAMES[levels[found]].tolist())
        batch.hand_over()

    def read_column(self, batch: Batch) -> None:
        batch.words.columns[self.column] = read_clauses(batch)

    def teach_column(self, lessons: Sequence[Lesson]) -> None:
        if self._recipe is None:  # trained elsewhere, on other text
            columns = [self.trained.predict(lesson.words) for lesson in lessons]
        else:
            samples = [lesson.sample(lesson.clauses) for lesson in lessons]
            columns = held_out_labels(samples, self._recipe)
        for lesson, levels in zip(lessons, columns, strict=True):
            lesson.words.columns[self.column] = levels
