"""The one shape that every input is brought into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from .times import pauses_between

TimeResolution = Literal["words", "segments", "none"]  # finest first

_COLUMNS = {"starts": float, "ends": float, "pauses": float, "breaks": np.uint8}
_ARRAYS = {"offsets": np.int64, **_COLUMNS}


class Break(IntFlag):
    """What stood before a piece in the source. TURN forces a boundary; the rest is evidence."""

    SEGMENT = 1
    SPACE = 2
    LINE = 4
    TURN = 64  # `>>`, a dialogue dash or a bullet. The models' `Evidence` has the values between


class GivenSentence(NamedTuple):
    """A sentence that its file has settled. It runs from `offset` to the next one's.

    `doubts` has the place in it, and the probability, of each uncut gap that is still to be
    checked. The other fields are those of a `Sentence`.
    """

    offset: int
    start: float | None
    end: float | None
    score: float
    start_estimated: bool
    end_estimated: bool
    doubts: tuple[tuple[int, float], ...]


@dataclass(frozen=True, eq=False)
class Transcript:
    """Cleaned text, covered by pieces that are never empty. Times are in seconds.

    Attributes:
        offsets: Piece `i` is `text[offsets[i]:offsets[i + 1]]`.
        starts, ends: NaN where the source gave none. One speaker's starts never run backwards,
            but a cue may end after the next one starts.
        pauses: The silence before each piece. Zero is "no pause" and NaN is "unknown".
        breaks: The `Break` flags before each piece.
        exact_speakers: False for a diariser's output, whose changes of speaker may be a little off.
        timing: The finest unit that has times.
        source: The name of the file.
        recording: The recording's id, in formats that can hold several.
        sentences: Given by our own JSON Lines, and final. A slice or concatenation has none.
    """

    text: str
    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    pauses: np.ndarray
    breaks: np.ndarray
    speakers: tuple[str | None, ...]
    exact_speakers: bool = True
    timing: TimeResolution = "none"
    source: str | None = None
    recording: str | None = None
    sentences: tuple[GivenSentence, ...] = ()

    @classmethod
    def from_pieces(
        cls,
        texts: Sequence[str],
        starts: ArrayLike | Sequence[float | None] = np.nan,
        ends: ArrayLike | Sequence[float | None] = np.nan,
        *,
        pauses: ArrayLike | None = None,
        breaks: ArrayLike = 0,
        speakers: Sequence[str | None] | None = None,
        **fields: Any,
    ) -> "Transcript":
        """From pieces that are clean already. A column has a value per piece, or one for all.

        Pauses default to the gaps between the times. `fields` are the remaining attributes.
        """
        count = len(texts)
        starts, ends = (np.full(count, np.array(times, float)) for times in (starts, ends))
        return cls(
            "".join(texts),
            np.cumsum([0, *map(len, texts)]),
            starts,
            ends,
            pauses_between(starts, ends) if pauses is None else np.full(count, pauses, float),
            np.full(count, breaks, np.uint8),
            (None,) * count if speakers is None else tuple(speakers),
            **fields,
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Transcript"]) -> "Transcript":
        """One or more transcripts in a row, with pauses worked out afresh from their times."""
        starts, ends, breaks = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("starts", "ends", "breaks")
        )
        lengths = np.concatenate([part.offsets[1:] - part.offsets[:-1] for part in parts])
        return replace(
            parts[0],
            text="".join([part.text for part in parts]),
            offsets=np.append(0, lengths.cumsum()),
            starts=starts,
            ends=ends,
            pauses=pauses_between(starts, ends),
            breaks=breaks,
            speakers=tuple(chain.from_iterable(part.speakers for part in parts)),
            exact_speakers=all(part.exact_speakers for part in parts),
            timing=min((part.timing for part in parts), key=get_args(TimeResolution).index),
            sentences=(),
        )

    def select(self, rows: np.ndarray, texts: Sequence[str] | None = None) -> "Transcript":
        """The pieces with these indices, and with new `texts` for them if given."""
        chosen = rows.tolist()
        sentences = self._sentences_in(rows) if self.sentences and texts is None else ()
        if texts is None:
            texts = [self.text[self.offsets[row] : self.offsets[row + 1]] for row in chosen]
        return replace(
            self,
            text="".join(texts),
            offsets=np.cumsum([0, *map(len, texts)]),
            speakers=tuple([self.speakers[row] for row in chosen]),
            sentences=sentences,
            **{name: getattr(self, name)[rows] for name in _COLUMNS},
        )

    def _sentences_in(self, rows: np.ndarray) -> tuple[GivenSentence, ...]:
        """The given sentences that have text in these pieces, with their offsets among them."""
        kept = np.isin(np.arange(len(self.starts)), rows).repeat(np.diff(self.offsets))
        edges = np.append(0, kept.cumsum())[self.sentence_edges]
        spans = zip(self.sentences, pairwise(edges.tolist()), strict=True)
        return tuple(each._replace(offset=start) for each, (start, end) in spans if end > start)

    def slice(self, start: int, end: int) -> "Transcript":
        """The characters from `start` to `end`. An edge inside a piece has no time or break."""
        first = int(self.offsets.searchsorted(start, "right")) - 1
        stop = int(self.offsets.searchsorted(end)) if end > start else first
        columns = {name: getattr(self, name)[first:stop].copy() for name in _COLUMNS}
        if self.offsets[first] < start:
            columns["starts"][:1] = columns["pauses"][:1] = np.nan
            columns["breaks"][:1] = 0
        if self.offsets[stop] > end:
            columns["ends"][-1:] = np.nan
        return replace(
            self,
            text=self.text[start:end],
            offsets=self.offsets[first : stop + 1].clip(start, end) - start,
            speakers=self.speakers[first:stop],
            sentences=(),
            **columns,
        )

    def to_dict(self) -> dict[str, Any]:
        """The attributes as values that `Doc.user_data` can save. `from_dict` reverses it."""
        return {**vars(self), "sentences": list(map(tuple, self.sentences))}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Transcript":
        arrays = {name: np.asarray(values[name], kind) for name, kind in _ARRAYS.items()}
        given = tuple(GivenSentence(*row) for row in values.get("sentences", ()))
        return cls(
            **{**values, **arrays, "speakers": tuple(values["speakers"]), "sentences": given}
        )

    @property
    def texts(self) -> list[str]:
        """The text of each piece."""
        return [self.text[start:end] for start, end in pairwise(self.offsets.tolist())]

    @property
    def sentence_edges(self) -> list[int]:
        """Where each given sentence starts, and the last one ends."""
        return [*(sentence.offset for sentence in self.sentences), len(self.text)]

    @property
    def speaker_changes(self) -> np.ndarray:
        """The offsets at which another speaker takes over."""
        speakers = np.array(self.speakers, object)
        return self.offsets[1:-1][speakers[1:] != speakers[:-1]]

    @property
    def has_speakers(self) -> bool:
        return self.speakers.count(None) < len(self.speakers)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Transcript):
            return NotImplemented
        return all(
            np.array_equal(mine, theirs, equal_nan=True)
            if isinstance(mine, np.ndarray)
            else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )
