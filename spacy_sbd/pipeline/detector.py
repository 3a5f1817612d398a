"""The base of the sentence detectors."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from spacy.attrs import DEP, SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.batch import Batch
from ..doc.constraints import MARK_RULES
from ..doc.evidence import FEATURES, add_evidence
from ..doc.extensions import PIECES
from ..doc.sentence_starts import SentenceStarts, find_starts, write_starts
from ..errors import InputError, require_choice, require_probability
from ..models.boundary_model import BoundaryModel, Context
from .component import FeatureSource, TrainedComponent

Reader = Callable[[Language], Iterable[Example]]
Model = TypeVar("Model", bound=BoundaryModel)


class Detector(TrainedComponent[Model]):
    """Sets `token.is_sent_start`, and `token._.sbd_score` to the probability of that.

    A subclass supplies a `BoundaryModel` as `trained`.

    Args:
        threshold: The probability from which a gap is a boundary; None takes the model's own.
        strong_clauses: Also cut at the strong boundaries that sbd_clauses has found.
        overwrite: Replace values of `is_sent_start` that are already set.
        marks: Whether to "judge" the text's stops against its words, "trust" or "ignore" them.
    """

    sets_sentences = True

    def __init__(
        self,
        name: str,
        weights: str | None = None,
        threshold: float | None = None,
        strong_clauses: bool = False,
        overwrite: bool = False,
        scorer: Callable | None = None,
        marks: str = "judge",
    ) -> None:
        require_choice(name, MARK_RULES, marks=marks)
        self.marks = marks
        if threshold is not None:
            require_probability(name, threshold=threshold)
        super().__init__(name, weights=weights, scorer=scorer)
        self.threshold, self.strong_clauses, self.overwrite = threshold, strong_clauses, overwrite

    def model_for(self, batch: Batch) -> BoundaryModel:
        """The model to run. A subclass may first add columns of its own to the batch's words."""
        return self.trained

    def context_in(self, nlp: Language) -> Context | None:
        """The words that can change a gap's score, through the components that it needs too."""
        sources = [c for c in self.predecessors(nlp) if isinstance(c, FeatureSource)]
        needed = (*self.trained.needs, "clause")
        contexts = [self.trained.context, *(c.context for c in sources if c.column in needed)]
        # A feature is read only at the gap that it describes, so the reaches do not add up.
        return None if None in contexts else Context(*map(max, zip(*contexts, strict=True)))

    def predict(
        self,
        docs: Sequence[Doc],
        *,
        threshold: float | None = None,
        strong_clauses: bool | None = None,
        marks: str | None = None,
    ) -> SentenceStarts | None:
        """The Docs' sentence starts, or None if they have no tokens. The options, where given,
        stand in for the component's settings."""
        flags = np.concatenate([doc.to_array([SENT_START, DEP]).reshape(-1, 2) for doc in docs])
        if np.count_nonzero(flags[:, 1]):
            raise InputError(
                f"'{self.name}' cannot change the sentences of a Doc that has been parsed. Put it "
                f"before the parser: nlp.add_pipe('{self.factory}', before='parser'), or use "
                "spacy_sbd.add_to(nlp)."
            )
        if not len(flags):
            return None
        batch = Batch.of(docs)
        if batch.has(PIECES):
            raise self.misplaced("sbd_pauses")
        strong = self.strong_clauses if strong_clauses is None else strong_clauses
        model = self.model_for(batch)
        for column in {*model.needs, *["clause"] * strong}:
            if not all(batch.having(FEATURES[column].extension)):
                raise self.misplaced(FEATURES[column].factory)
            batch.words.columns[column] = FEATURES[column].read(batch)
        marks = marks or self.marks
        add_evidence(batch, marks=marks != "ignore")
        preset = np.zeros(len(flags), np.int64) if self.overwrite else flags[:, 0].view(np.int64)
        threshold = self.threshold if threshold is None else threshold
        return find_starts(
            model, batch, preset, threshold=threshold, strong_clauses=strong, marks=marks
        )

    def set_annotations(self, docs: Sequence[Doc], predictions: SentenceStarts | None) -> None:
        """Write what `predict` gave for these Docs."""
        if predictions is not None:
            write_starts(predictions)
