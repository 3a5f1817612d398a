"""Components whose findings `sbd_svm` takes as features."""

from collections.abc import Sequence
from typing import ClassVar

from .batch import Batch
from .lessons import Lesson


class Informant:
    """Gives the words a column named after `column`."""

    column: ClassVar[str]
    # What the linear SVM adds to its context block, unless it has templates for the column.
    templates: ClassVar[tuple[str, ...]] = ()

    def read_column(self, batch: Batch) -> None:
        """From what this component has written to the Docs."""
        raise NotImplementedError

    def teach_column(self, lessons: Sequence[Lesson]) -> None:
        """As this component would find it in text that it was not trained on."""
        raise NotImplementedError
