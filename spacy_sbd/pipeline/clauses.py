"""The `sbd_clauses` component."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.batch import Batch
from ..doc.extensions import CLAUSE
from ..doc.labels import GetExamples, read_labelled
from ..errors import require_positive
from ..japanese.clause_patterns import LEVEL_NAMES
from ..models.boundary_model import Context
from ..models.svm.feature_sets import CLAUSE_FEATURES
from ..models.svm.tagger import Tagger, TaggerRecipe, held_out_labels
from ..models.words import LabelledWords
from .component import TrainedComponent


class ClauseTagger(TrainedComponent[Tagger]):
    """Sets `token._.sbd_clause` to the level of the clause boundary before the token:
    "absolute", "strong" or "weak" (paper, Table 1). It is a `FeatureSource`."""

    factory = "sbd_clauses"
    restore = staticmethod(Tagger.from_state)
    column = "clause"
    templates = ()
    _recipe: TaggerRecipe | None = None

    @property
    def context(self) -> Context:
        return self.trained.context

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        cost: float = 0.03,
        max_rows: int = 600_000,
    ) -> None:
        """Train, unless the component has weights. `cost` is the SVM's C, and `max_rows` the
        most gaps to learn from."""
        if self.has_weights:
            return
        require_positive(self.name, cost=cost, max_rows=max_rows)
        self._recipe = TaggerRecipe(CLAUSE_FEATURES, len(LEVEL_NAMES) - 1, 18, cost, max_rows)
        batches = read_labelled(get_examples, self.name)
        self._fitted = Tagger.fit(
            [batch.relabelled(batch.clauses) for batch in batches], self._recipe
        )

    def predict(self, docs: Sequence[Doc]) -> tuple[Batch, np.ndarray]:
        """The Docs' words, and (words,) the `Level` before each."""
        batch = Batch.of(docs)
        return batch, self.trained.predict(batch.words)

    def set_annotations(self, docs: Sequence[Doc], predictions: tuple[Batch, np.ndarray]) -> None:
        """Write what `predict` gave for these Docs."""
        batch, levels = predictions
        found = levels.nonzero()[0]
        found = found[batch.tokens[found] >= 0]
        batch.write(
            CLAUSE, batch.cuts[found], [LEVEL_NAMES[level] for level in levels[found].tolist()]
        )

    def add_held_out_feature(self, batches: Sequence[LabelledWords]) -> None:
        """Add the `clause` column, from taggers that were each trained on the other fold."""
        if self._recipe is None:  # trained elsewhere, on other text
            columns = [self.trained.predict(batch.words) for batch in batches]
        else:
            clauses = [batch.relabelled(batch.clauses) for batch in batches]
            columns = held_out_labels(clauses, self._recipe)
        for batch, levels in zip(batches, columns, strict=True):
            batch.words.columns[self.column] = levels
