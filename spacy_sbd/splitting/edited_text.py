"""The text as it is written out: with marks added, or fillers taken out."""

from collections.abc import Iterable, Mapping

import numpy as np

from ..transcript.characters import from_codes, to_codes


class EditedText:
    """An edited text, which knows where each offset of the original has gone.

    `removed` are ranges of the original. `added` maps a character's offset to one that follows it.
    """

    def __init__(
        self,
        original: str,
        removed: Iterable[tuple[int, int]] = (),
        added: Mapping[int, str] | None = None,
    ) -> None:
        self.text = original
        self._places: np.ndarray | None = None
        ranges = list(removed)
        if not ranges and not added:
            return
        columns = np.zeros((len(original), 2), np.uint32)
        columns[:, 0] = to_codes(original)
        written = np.zeros(columns.shape, bool)
        written[:, 0] = True
        for start, end in ranges:
            written[start:end, 0] = False
        if added:
            columns[list(added), 1] = to_codes("".join(added.values()))
            written[list(added), 1] = True
        self.text = from_codes(columns[written])
        self._places = np.append(0, written.sum(axis=1).cumsum())

    def place(self, offsets: np.ndarray) -> np.ndarray:
        """Where offsets of the original are in the edited text."""
        return offsets if self._places is None else self._places[offsets]
