"""Components whose findings `sbd_svm` takes as features."""

from collections.abc import Sequence
from typing import ClassVar

from .batch import Batch
from .lessons import Lesson


class Informant:
    """Gives the words a column named after `column`."""

    column: ClassVar[str]

    def read_column(self, batch: Batch) -> None:
        """From what this component has written to the Docs."""
        raise NotImplementedError

    def teach_column(self, lessons: Sequence[Lesson]) -> None:
        """As this component would find it in text that it was not trained on."""
        raise NotImplementedError
