"""The stretch of a live talk that a stream still has to look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan

import numpy as np

from ..transcript.pieces import Piece
from ..transcript.times import pauses_between, repair_times
from ..transcript.transcript import Timing, Transcript


@dataclass
class _Row:
    offset: int
    start: float
    end: float
    breaks: int
    speaker: str | None


class Backlog:
    """Clean text and its pieces. Offsets count from the start of the talk; `text` is at `base`."""

    def __init__(self) -> None:
        self.text, self.base = "", 0
        self._rows: list[_Row] = []
        self._timing: Timing = "none"
        self._exact_speakers = True

    @property
    def end(self) -> int:
        return self.base + len(self.text)

    def add_pieces(self, pieces: Iterable[Piece]) -> None:
        """Add untimed pieces, as `TextCleaner` gives them."""
        texts, offset = [self.text], self.end
        for piece in pieces:
            last = self._rows[-1] if self._rows else None
            if not last or piece.breaks or piece.speaker != last.speaker or last.end >= 0:
                self._rows.append(_Row(offset, nan, nan, piece.breaks, piece.speaker))
            texts.append(piece.text)
            offset += len(piece.text)
        self.text = "".join(texts)

    def add_transcript(self, transcript: Transcript, *, skip: int = 0, breaks: int = 0) -> None:
        """Add all but its first `skip` characters, with `breaks` before them."""
        if len(transcript.text) <= skip:
            return
        columns = (transcript.offsets - skip, transcript.starts, transcript.ends, transcript.breaks)
        fields = zip(*(column.tolist() for column in columns), transcript.speakers, strict=False)
        rows = [_Row(self.end + offset, *rest) for offset, *rest in fields if offset >= 0]
        if rows:
            rows[0].breaks |= breaks
        self._rows += rows
        self.text += transcript.text[skip:]
        self._exact_speakers &= transcript.exact_speakers
        if self._timing != "words" and transcript.timing != "none":
            self._timing = transcript.timing

    def forget(self, offset: int) -> None:
        """Drop what comes before `offset`."""
        if offset <= self.base:
            return
        first = max(index for index, row in enumerate(self._rows) if row.offset <= offset)
        del self._rows[:first]
        self._rows[0].offset = offset
        self.text, self.base = self.text[offset - self.base :], offset

    def transcript(self) -> Transcript:
        rows = self._rows
        starts, ends = np.array([row.start for row in rows]), np.array([row.end for row in rows])
        if self._timing != "none":
            repair_times(starts, ends, np.zeros(len(rows), int))
        return Transcript(
            self.text,
            np.array([*(row.offset for row in rows), self.end]) - self.base,
            starts,
            ends,
            pauses_between(starts, ends),
            np.array([row.breaks for row in rows], np.uint8),
            tuple([row.speaker for row in rows]),
            self._exact_speakers,
            self._timing,
        )
