"""Carries times, pauses and speakers from a transcript's pieces over to tokens."""

from functools import cached_property

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc

from ..japanese.lexicon import LENGTH, MORAE, TRAITS
from ..japanese.roles import Trait
from ..transcript.transcript import Transcript
from .batch import word_table

# Tells the end of one word from the start of the next on a scale that counts morae.
_NUDGE = 1e-5
_SLOW_MORA = 0.2  # seconds
_CLOSES = (Trait.STOP | Trait.COMMA | Trait.CLOSING).value


def normalize_pauses(seconds: np.ndarray) -> np.ndarray:
    """Each pause over the mean of the talk's real pauses (paper, section 4); NaN stays NaN."""
    real = seconds > 0
    return seconds / (seconds[real].mean() if real.any() else 1.0)


def _at_speaking_pace(
    found: np.ndarray, wanted: np.ndarray, places: np.ndarray, times: np.ndarray, is_end: np.ndarray
) -> np.ndarray:
    """Where a file gives only starts or only ends, speech lasts no longer than it takes to say."""
    after = places.searchsorted(wanted, "right")
    last, following = (after - 1).clip(0), after.clip(max=len(places) - 1)
    latest = times[last] + (wanted - places[last]) * _SLOW_MORA
    earliest = (times[following] - (places[following] - wanted) * _SLOW_MORA).clip(0)
    starts_only = (after > 0) & ~is_end[last] & ~is_end[following]
    ends_only = (after < len(places)) & is_end[last] & is_end[following] & (wanted != places[last])
    found = np.where(starts_only & ((latest < found) | (after == len(places))), latest, found)
    return np.where(ends_only & ((earliest > found) | (after == 0)), earliest, found)


class TokenTimes:
    """A transcript's times, pauses, breaks and speakers, for each token of its Doc.

    Pieces and tokens seldom share their edges. Both are placed on one scale, the morae spoken so
    far, on which a mark takes no room, and times are interpolated along it.
    """

    def __init__(self, doc: Doc, transcript: Transcript) -> None:
        table = word_table(doc)
        characters = np.append(0, table[:, LENGTH].cumsum(dtype=np.int64))
        morae = np.append(0, table[:, MORAE].cumsum(dtype=np.int64))
        self.transcript = transcript
        self.offsets = doc.to_array(IDX).astype(np.int64)
        self._token_edges = np.append(self.offsets, characters[-1])
        self._tokens = np.interp(self._token_edges, characters, morae)
        self._pieces = np.interp(transcript.offsets, characters, morae)
        self._spoken = self._tokens[1:] > self._tokens[:-1]
        traits = table[characters.searchsorted(self.offsets, "right") - 1, TRAITS]
        # A mark goes with the word before it, unless it opens something.
        self._trailing = ~self._spoken & (traits & Trait.LEADING.value == 0)
        self._trailing &= self._tokens[:-1] > 0
        self._wordless_turns = self._find_wordless_turns(traits)
        self._trailing[self._wordless_turns[0]] = False

    def _find_wordless_turns(self, traits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of a speaker's piece that has only symbols, such as …, and their pieces."""
        speakers, edges = self.transcript.speakers, self.transcript.offsets
        silent = np.flatnonzero(self._pieces[1:] == self._pieces[:-1])
        turns = [i for i in silent if speakers[i] != speakers[i - 1]]
        if not turns or not self.transcript.exact_speakers:
            return np.zeros(0, int), np.zeros(0, int)
        first_traits = traits[self.offsets.searchsorted(edges[turns], "right") - 1]
        wordless = np.array(turns)[first_traits & _CLOSES == 0]
        owners = edges.searchsorted(self.offsets, "right") - 1
        tokens = np.isin(owners, wordless).nonzero()[0]
        return tokens, owners[tokens]

    def times(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray] | None:
        """(tokens,) starts and ends in seconds, and whether each is estimated; None if untimed."""
        places = np.column_stack([self._pieces[:-1] + _NUDGE, self._pieces[1:] - _NUDGE])
        times = np.column_stack([self.transcript.starts, self.transcript.ends])
        known = ~np.isnan(times) & (places[:, :1] < places[:, 1:])
        if not known.any():
            return None
        places, times, is_end = places[known], times[known], known.nonzero()[1] > 0
        starts_at = self._tokens[:-1] + np.where(self._trailing, -_NUDGE, _NUDGE)
        ends_at = np.where(self._spoken, self._tokens[1:] - _NUDGE, starts_at)
        wanted = np.stack([starts_at, ends_at])
        found = np.interp(wanted, places, times)
        if is_end[0] or not is_end[-1] or (is_end[1:] == is_end[:-1]).any():
            found = _at_speaking_pace(found, wanted, places, times, is_end)
        found = found.round(3)
        estimated = places.take(places.searchsorted(wanted), mode="clip") != wanted
        tokens, pieces = self._wordless_turns
        given = np.array([self.transcript.starts[pieces], self.transcript.ends[pieces]])
        found[:, tokens] = np.where(np.isnan(given), found[:, tokens], given)
        return found[0], np.maximum(found[0], found[1]), estimated[0], estimated[1]

    def pauses(self) -> np.ndarray:
        """Seconds of silence before each token; NaN where that is unknown, and for marks."""
        given = self.transcript.pauses
        seconds = np.full(len(self.offsets), np.nan)
        if self.transcript.timing == "words":  # no word is timed across a pause
            timed = ~np.isnan(self.transcript.starts + self.transcript.ends)
            piece = self._pieces.searchsorted(self._tokens[:-1], "right") - 1
            seconds[self._spoken & timed.take(piece, mode="clip")] = 0.0
        pieces, tokens = self._shared_starts
        seconds[tokens] = np.nan
        known = ~np.isnan(given[pieces])
        seconds[tokens[known]] = 0.0
        np.add.at(seconds, tokens[known], given[pieces[known]])
        return seconds.round(3)

    def breaks(self) -> np.ndarray:
        """(tokens,) the `Break` flags before each token."""
        flags = np.zeros(len(self.offsets), np.uint8)
        pieces, tokens = self._shared_starts
        np.bitwise_or.at(flags, tokens, self.transcript.breaks[pieces])
        return flags

    def speakers(self) -> list[str | None]:
        """Each token has the speaker of its middle character."""
        owners = np.maximum.accumulate(np.arange(len(self.offsets)) * ~self._trailing)
        middles = (self._token_edges[:-1] + self._token_edges[1:] - 1) // 2
        pieces = self.transcript.offsets.searchsorted(middles[owners], "right") - 1
        return np.array(self.transcript.speakers, object)[pieces].tolist()

    @cached_property
    def _shared_starts(self) -> tuple[np.ndarray, np.ndarray]:
        """The pieces that start where a spoken token does, and those tokens."""
        tokens = self._tokens.searchsorted(self._pieces[:-1], "right") - 1
        shared = (self._tokens[tokens] == self._pieces[:-1]) & (tokens < len(self.offsets))
        return shared.nonzero()[0], tokens[shared]
