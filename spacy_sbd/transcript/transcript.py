"""The one shape that every input is brought into."""

from dataclasses import dataclass
from enum import IntFlag
from itertools import pairwise
from typing import Literal

import numpy as np

Timing = Literal["words", "segments", "none"]


class Break(IntFlag):
    """What stood before a piece in the source: evidence, never a boundary in itself."""

    SEGMENT = 1
    SPACE = 2
    LINE = 4


@dataclass(frozen=True, eq=False)
class Transcript:
    """Cleaned text, covered by pieces that are never empty. Times are in seconds.

    Attributes:
        offsets: Piece `i` is `text[offsets[i]:offsets[i + 1]]`.
        starts, ends: NaN where the source gave none. One speaker's times never run backwards.
        pauses: The silence before each piece. Zero is "no pause" and NaN is "unknown".
        breaks: The `Break` flags before each piece.
        exact_speakers: False for word-level diarisation, whose changes may be a little off.
        source: The name of the file.
        recording: The recording's id, in formats that can hold several.
    """

    text: str
    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    pauses: np.ndarray
    breaks: np.ndarray
    speakers: tuple[str | None, ...]
    exact_speakers: bool = True
    timing: Timing = "none"
    source: str | None = None
    recording: str | None = None

    @property
    def texts(self) -> list[str]:
        """The text of each piece."""
        return [self.text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Transcript):
            return NotImplemented
        return all(
            np.array_equal(mine, theirs, equal_nan=True)
            if isinstance(mine, np.ndarray)
            else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )
