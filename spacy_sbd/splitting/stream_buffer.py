"""The stretch of a live talk that a stream still has to look at."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..transcript.assembly import Piece, number_speakers, settle_overlaps
from ..transcript.speaker_labels import are_exact
from ..transcript.times import pauses_between, repair_times
from ..transcript.transcript import Transcript
from ..transcript.whitespace import read_spacing


class StreamBuffer:
    """Clean text and its pieces. Offsets count from the start of the talk: the buffer holds the
    characters from `base` to `end`."""

    def __init__(self, base: int = 0) -> None:
        self.base = self.end = base
        self._parts: list[Transcript] = []

    def __len__(self) -> int:
        return self.end - self.base

    def add_pieces(self, pieces: Sequence[Piece]) -> None:
        """Add untimed pieces, as `TextCleaner` gives them."""
        if pieces:
            texts, _, _, speakers, breaks = zip(*pieces, strict=True)
            untimed = Transcript.from_pieces(texts, pauses=np.nan, breaks=breaks, speakers=speakers)
            self.add(replace(untimed, exact_speakers=are_exact(speakers)))

    def add(self, transcript: Transcript, breaks: int = 0) -> None:
        """Add a transcript, with the `Break` flags that stand before it."""
        if transcript.text:
            self._parts.append(replace(transcript, breaks=transcript.breaks.copy()))
            self._parts[-1].breaks[0] |= breaks
            self.end += len(transcript.text)

    def separate(self, text: str) -> None:
        """Add a space if Latin words would touch once `text` is added, as between two segments."""
        if not self._parts or not text:
            return
        last = self._parts[-1]
        if not read_spacing(f"{last.text[-1]}\n{text[0]}").spaced.any():
            return
        offsets = np.append(last.offsets[:-1], len(last.text) + 1)
        self._parts[-1] = replace(last, text=last.text + " ", offsets=offsets)
        self.end += 1

    def forget(self, offset: int) -> None:
        """Drop what comes before `offset`."""
        if offset > self.base:
            self._parts = [self._joined().slice(offset - self.base, len(self))]
            self.base = offset

    def transcript(self) -> Transcript:
        """All that it holds, with its times repaired as in a file."""
        joined = replace(self._joined(), source=None, recording=None)
        if joined.timing == "none":
            return joined
        starts, ends = joined.starts.copy(), joined.ends.copy()
        is_word = np.full(len(starts), joined.timing == "words")
        repair_times(starts, ends, number_speakers(joined.speakers)[1], is_word)
        pauses = pauses_between(starts, ends)
        return settle_overlaps(replace(joined, starts=starts, ends=ends, pauses=pauses))

    def _joined(self) -> Transcript:
        if len(self._parts) > 1:
            self._parts = [Transcript.concatenate(self._parts)]
        return self._parts[0]
