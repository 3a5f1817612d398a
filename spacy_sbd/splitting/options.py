"""The options that `split`, `Stream` and the writers have in common."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import require_probability
from ..pipeline.loading import (
    Pipeline,
    detect,
)


@dataclass(frozen=True)
class Settings:
    """How to split. `split` describes each field."""

    nlp: Pipeline = None
    threshold: float | None = None
    strong_clauses: bool = False
    punctuate: bool = False
    drop_fillers: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None:
            require_probability("split", threshold=self.threshold)

    def detect(self, nlp: Language, doc: Doc) -> Doc:
        """Set the Doc's sentences with these options, leaving `nlp` as it is."""
        return detect(
            nlp, doc, threshold=self.threshold, strong_clauses=self.strong_clauses or None
        )
