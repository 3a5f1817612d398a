"""Sudachi analysis of text of any length, as rows of a lexicon."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from sudachipy import Morpheme, SplitMode

from ..errors import InputError
from ..transcript.dictionary import sudachi_dictionary
from .lexicon import LENGTH, Lexicon
from .roles import Entry

# Sudachi takes 65,535 bytes after normalisation, which can make 33 bytes of one character.
_WINDOW = 1950
# How far the edge of a window is taken to disturb the analysis.
_MARGIN = 40
_MAX_TYPES = 150_000
# Unknown words and joined numerals share ids from here up.
_FIRST_SHARED_ID = 0xF0000000
# Sudachi is quicker when it reads no more of its dictionary than this.
_FIELDS = {"pos", "dictionary_form", "normalized_form", "reading_form"}


class Analysis(NamedTuple):
    """The words that cover a text, marks and white space included, as rows of a lexicon."""

    lexicon: Lexicon
    rows: np.ndarray

    def table(self) -> np.ndarray:
        """(words, columns) the lexicon's description of each word."""
        return self.lexicon.table.take(self.rows, axis=0)

    def lengths(self) -> np.ndarray:
        return self.lexicon.table[self.rows, LENGTH].astype(np.int64)

    def text(self) -> str:
        return "".join([entry.surface for entry in self.entries()])

    def entries(self) -> list[Entry]:
        return [self.lexicon.entries[row] for row in self.rows.tolist()]


class Analyser:
    """Runs Sudachi on text of any length, in split mode A, B or C. Safe in threads.

    `sudachi` is a ready tokenizer, for one with a user dictionary.
    """

    def __init__(self, mode: str = "A", sudachi: Any = None) -> None:
        self.mode = mode
        self._sudachi = sudachi
        self._buffer: Any = None  # Sudachi's last result, for it to write the next one into
        self._lexicon = Lexicon()
        self._lock = threading.Lock()

    def __call__(self, text: str, cuts: Sequence[int] = ()) -> Analysis:
        """Analyse `text` so that no word spans an offset in `cuts`."""
        with self._lock:
            if self._sudachi is None:
                fields = _FIELDS if self.mode == "A" else None
                self._sudachi = sudachi_dictionary().create(self.mode, fields)
            if len(self._lexicon.entries) > _MAX_TYPES:
                self._lexicon = Lexicon()
            if len(text) <= _WINDOW and not len(cuts):
                return Analysis(self._lexicon, self._rows(text))
            edges = pairwise([0, *cuts, len(text)])
            parts = [rows for start, end in edges for rows in self._windows(text[start:end])]
            return Analysis(self._lexicon, np.concatenate(parts))

    def _windows(self, text: str) -> Iterator[np.ndarray]:
        """Overlap the windows, and change from one to the next at a word on which they agree."""
        start, rows = 0, self._rows(text[:_WINDOW])
        edges = self._edges(rows, 0)
        while edges[-1] < len(text):
            seam = np.searchsorted(edges, edges[-1] - _MARGIN, "right") - 1
            if edges[seam] - edges[0] < _WINDOW // 2:  # one endless word, which has to be cut
                seam = len(rows)
            restart = max(0, np.searchsorted(edges, edges[seam] - _MARGIN, "right") - 1)
            start = int(edges[restart])
            ahead = self._rows(text[start : start + _WINDOW])
            ahead_edges = self._edges(ahead, start)
            join = np.searchsorted(ahead_edges, edges[seam])
            agreed = join < len(ahead) and seam < len(rows) and ahead[join] == rows[seam]
            if not (agreed and ahead_edges[join] == edges[seam] and ahead_edges[-1] > edges[-1]):
                # Only long runs of one character or word get here.
                start, join = int(edges[seam]), 0
                ahead = self._rows(text[start : start + _WINDOW])
                ahead_edges = self._edges(ahead, start)
            yield rows[:seam]
            rows, edges = ahead[join:], ahead_edges[join:]
        yield rows

    def _edges(self, rows: np.ndarray, start: int) -> np.ndarray:
        return np.concatenate([[0], Analysis(self._lexicon, rows).lengths().cumsum()]) + start

    def _rows(self, text: str) -> np.ndarray:
        try:
            self._buffer = self._sudachi.tokenize(text, out=self._buffer)
        except UnicodeEncodeError as error:
            near = text[max(0, error.start - 10) : error.end]
            raise InputError(f"The text has half of a surrogate pair, at {near!a}.") from None
        morphemes = list(self._buffer)
        surfaces = list(map(Morpheme.raw_surface, morphemes))
        if not all(surfaces):  # one character, such as …, can normalise to several words
            morphemes = [word for word, surface in zip(morphemes, surfaces, strict=True) if surface]
            surfaces = list(filter(None, surfaces))
        keys = zip(map(Morpheme.word_id, morphemes), surfaces, strict=True)
        rows = list(map(self._lexicon.rows.get, keys, repeat(-1)))
        found = np.fromiter(rows, np.int32, len(rows))
        if -1 in rows:
            for index in (found < 0).nonzero()[0].tolist():
                found[index] = self._learn(morphemes[index], surfaces[index])
        return found

    def _learn(self, morpheme: Morpheme, surface: str) -> int:
        key = morpheme.word_id(), surface
        if (row := self._lexicon.rows.get(key)) is not None:  # met earlier in this window
            return row
        row = self._lexicon.add(_entry(morpheme, surface))
        if key[0] < _FIRST_SHARED_ID:
            self._lexicon.rows[key] = row
        if self.mode != "A":
            modes = [SplitMode.A] if self.mode == "B" else [SplitMode.A, SplitMode.B]
            splits = [morpheme.split(mode, add_single=True) for mode in modes]
            if len(splits[0]) > 1:
                self._lexicon.parts[row] = [
                    [_entry(part, text) for part in split if (text := part.raw_surface())]
                    for split in splits
                ]
        return row


def _entry(morpheme: Morpheme, surface: str) -> Entry:
    tag, kind, form = _grammar(morpheme.part_of_speech())
    lemma, norm = morpheme.dictionary_form(), morpheme.normalized_form()
    return Entry(surface, tag, kind, form, lemma, norm, morpheme.reading_form())


@cache
def _grammar(part_of_speech: tuple[str, ...]) -> tuple[str, str, str]:
    *levels, kind, form = part_of_speech
    return "-".join([level for level in levels if level != "*"]), kind.strip("*"), form.strip("*")


# Models always read mode A, whatever tokenizer made the Doc.
analyse = Analyser()
