"""The stretch of a live talk that a stream still has to look at."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..doc.from_transcript import turn_offsets
from ..models.gap_evidence import LONG_SILENCE
from ..transcript.assembly import Piece, number_speakers, settle_overlaps
from ..transcript.speaker_labels import are_exact
from ..transcript.times import pauses_between, repair_times
from ..transcript.transcript import Break, Transcript
from ..transcript.whitespace import read_spacing


def sure_starts(transcript: Transcript) -> np.ndarray:
    """The offsets of its turns, its sure changes of speaker and the ends of its long silences."""
    silences = transcript.offsets[:-1][transcript.pauses >= LONG_SILENCE]
    return np.append(np.array(turn_offsets(transcript), np.int64), silences)


class StreamBuffer:
    """Clean text and its pieces. Offsets count from the start of the talk: the buffer holds the
    characters from `base` to `end`."""

    def __init__(self) -> None:
        self.base = self.end = 0
        self._parts: list[Transcript] = []
        self._pieces: list[Piece] = []  # they follow the parts
        self._speaker: str | None = None  # of the last piece

    def __len__(self) -> int:
        return self.end - self.base

    def add_pieces(self, pieces: Sequence[Piece]) -> bool:
        """Add untimed pieces, as `TextCleaner` gives them. Returns whether a turn starts."""
        turn = False
        for piece in pieces:
            turn |= piece.speaker != self._speaker or piece.breaks & Break.TURN.value > 0
            self._speaker = piece.speaker
            self.end += len(piece.text)
        self._pieces += pieces
        return turn

    def add_segments(self, segments: Transcript) -> bool:
        """Add a transcript that starts a segment. Returns whether it has any `sure_starts`."""
        if not segments.text:
            return False
        self.separate(segments.text)
        self.add(replace(segments, breaks=segments.breaks.copy()))
        self._parts[-1].breaks[0] |= Break.SEGMENT.value
        latest = Transcript.concatenate(self._parts[-2:])
        return bool((sure_starts(latest) >= len(latest.text) - len(segments.text)).any())

    def add(self, transcript: Transcript) -> None:
        """Add a transcript that goes on from the text so far."""
        if transcript.text:
            self._gather()
            self._parts.append(transcript)
            self.end += len(transcript.text)

    def separate(self, text: str) -> None:
        """Add a space if Latin words would touch once `text` is added, as between two segments."""
        self._gather()
        if not self._parts or not text:
            return
        last = self._parts[-1]
        if not read_spacing(f"{last.text[-1]}\n{text[0]}").spaced.any():
            return
        offsets = np.append(last.offsets[:-1], len(last.text) + 1)
        self._parts[-1] = replace(last, text=last.text + " ", offsets=offsets)
        self.end += 1

    def text_from(self, offset: int) -> str:
        parts: list[Transcript | Piece] = [*self._parts, *self._pieces]
        return "".join([part.text for part in parts])[max(offset - self.base, 0) :]

    def forget(self, offset: int) -> None:
        """Drop what comes before `offset`."""
        if offset > self.base:
            rest = self._joined().slice(offset - self.base, len(self))
            self._parts = [rest] if rest.text else []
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

    def _gather(self) -> None:
        if self._pieces:
            texts, _, _, speakers, breaks = zip(*self._pieces, strict=True)
            untimed = Transcript.from_pieces(texts, pauses=np.nan, breaks=breaks, speakers=speakers)
            self._parts.append(replace(untimed, exact_speakers=are_exact(speakers)))
            self._pieces = []

    def _joined(self) -> Transcript:
        self._gather()
        if len(self._parts) > 1:
            self._parts = [Transcript.concatenate(self._parts)]
        return self._parts[0]
