"""The options that `split`, `Stream` and the writers have in common."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.constraints import MARK_RULES
from ..errors import require_choice, require_probability
from ..pipeline.loading import Pipeline, detect


@dataclass(frozen=True)
class Settings:
    """How to split. `split` describes each field."""

    nlp: Pipeline = None
    threshold: float | None = None
    strong_clauses: bool = False
    punctuate: bool = False
    drop_fillers: bool = False
    marks: str | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            require_probability("split", threshold=self.threshold)
        if self.marks is not None:
            require_choice("split", MARK_RULES, marks=self.marks)

    def detect(self, nlp: Language, doc: Doc) -> Doc:
        """Set the Doc's sentences with these options, leaving `nlp` as it is."""
        return detect(
            nlp,
            doc,
            threshold=self.threshold,
            strong_clauses=self.strong_clauses or None,
            marks=self.marks,
        )
