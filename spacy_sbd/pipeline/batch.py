"""Several Docs as one run of words, so that each model is called once for all of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc

from ..japanese.lexicon import COLUMNS, LENGTH, TRAITS
from ..japanese.roles import Trait
from ..models.features import PADDING, VIEWS, Words
from .documents import word_table
from .extensions import clear_values, read_values, stored_names, write_values

_BLANK_WORDS = np.zeros((PADDING, len(COLUMNS)), np.uint32)
_BLANK_WORDS[:, LENGTH] = 1  # so that no two words share an offset

# Each of VIEWS counts the words whose masked traits have this value.
_MASKS = np.array([[Trait.FILLER], [Trait.FILLER | Trait.BOUND], [Trait.PARTICLE]], np.uint32)
_WANTED = np.array([[0], [0], [Trait.PARTICLE]], np.uint32)

_handed_over: WeakKeyDictionary[Doc, tuple[object, dict[str, Any]]] = WeakKeyDictionary()


def _identify(docs: Sequence[Doc]) -> object:
    """Differs for other Docs, and for these once their tokens have been merged or split."""
    return list(map(ref, docs)), list(map(len, docs))


class Batch:
    """Offsets here count characters through all the Docs; `bases` says where each one starts."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self._texts: dict[int, str] = {}
        tables = [word_table(doc) for doc in docs]
        table = np.concatenate([_BLANK_WORDS, *(t for own in tables for t in (own, _BLANK_WORDS))])
        lengths = table[:, LENGTH].astype(np.int64)
        offsets = lengths.cumsum() - lengths
        firsts = np.array([PADDING, *(len(own) + PADDING for own in tables)]).cumsum()
        self.bases = offsets[firsts[:-1]]
        # Marks and white space are not words, but describe the gap that they stand in.
        silent = table[:, TRAITS] & Trait.SILENT.value > 0
        self.mark_offsets, self.mark_traits = offsets[silent], table[:, TRAITS][silent]
        self.marks = np.zeros(len(table) - len(self.mark_offsets), np.uint32)
        if len(self.mark_offsets):
            firsts -= silent.nonzero()[0].searchsorted(firsts)
            table, offsets = table[~silent], offsets[~silent]
            np.bitwise_or.at(self.marks, offsets.searchsorted(self.mark_offsets), self.mark_traits)
        self.offsets = offsets
        self.firsts, self.ends = firsts[:-1], firsts[1:] - PADDING
        self.words = self._make_words(table)

    def hand_over(self) -> None:
        """Keep the work done for the next component that gets the same Docs."""
        state = {key: value for key, value in vars(self).items() if key not in ("docs", "_stored")}
        _handed_over[self.docs[0]] = _identify(self.docs), state

    @classmethod
    def take_over(cls, docs: Sequence[Doc]) -> "Batch":
        identity, state = _handed_over.pop(docs[0], (None, {}))
        if identity != _identify(docs):
            return cls(docs)
        batch = cls.__new__(cls)
        vars(batch).update(state, docs=docs)
        return batch

    def _make_words(self, table: np.ndarray) -> Words:
        columns = dict(zip(COLUMNS, np.ascontiguousarray(table.T), strict=True))
        real = columns["role"] > 0
        views = dict(zip(VIEWS, (columns["traits"] & _MASKS == _WANTED) | ~real, strict=True))
        first = np.zeros(len(table), np.intp)
        first[self.firsts] = self.firsts
        gaps = (real[1:] & real[:-1]).nonzero()[0] + 1
        return Words(columns, views, np.maximum.accumulate(first), gaps)

    @cached_property
    def token_offsets(self) -> np.ndarray:
        own = [doc.to_array(IDX) for doc in self.docs]
        return np.concatenate(own).astype(np.int64) + self.bases.repeat(list(map(len, own)))

    @cached_property
    def cuts(self) -> np.ndarray:
        """Where a sentence that begins with each word starts: before its opening brackets."""
        if not len(self.mark_offsets):
            return self.offsets
        cuts = self.offsets.copy()
        leading = self.mark_offsets[self.mark_traits & Trait.LEADING.value > 0]
        if len(leading):
            np.minimum.at(cuts, self.offsets.searchsorted(leading), leading)
            ending = self.mark_traits & (Trait.STOP | Trait.COMMA | Trait.CLOSING).value > 0
            words = self.offsets.searchsorted(self.mark_offsets[ending])
            enclosed = words[cuts[words] < self.mark_offsets[ending]]  # as in （。）
            cuts[enclosed] = self.offsets[enclosed]
        return cuts

    @cached_property
    def tokens(self) -> np.ndarray:
        """The token at each word's cut, or -1 where the Doc has no token edge there."""
        found = self.token_offsets.searchsorted(self.cuts)
        return np.where(np.concatenate([self.token_offsets, [-1]])[found] == self.cuts, found, -1)

    def text_of(self, number: int) -> str:
        if number not in self._texts:  # spaCy builds it anew on every call
            self._texts[number] = self.docs[number].text
        return self._texts[number]

    def words_at(self, offsets: np.ndarray) -> np.ndarray:
        """The word whose gap each offset lies in, or 0 (padding) for one inside a word."""
        words = self.offsets.searchsorted(offsets)
        return words * (
            self.offsets[words - 1] + self.words.columns["length"][words - 1] <= offsets
        )

    @cached_property
    def _stored(self) -> list[set[str]]:
        return list(map(stored_names, self.docs))

    def has(self, name: str) -> bool:
        return any(name in names for names in self._stored)

    def read(self, name: str, docs: Sequence[Doc] | None = None) -> tuple[np.ndarray, list[Any]]:
        """A token extension's offsets and values, from these Docs or others with their texts."""
        offsets: list[int] = []
        values: list[Any] = []
        counts = []
        for doc, names in zip(docs or self.docs, self._stored, strict=True):
            found = read_values(doc, name) if docs or name in names else {}
            offsets += found
            values += found.values()
            counts.append(len(found))
        return np.array(offsets, np.int64) + self.bases.repeat(counts), values

    def write(self, name: str, offsets: np.ndarray, values: list[Any]) -> None:
        """Replace a token extension's values. `offsets` are tokens', in order."""
        owners = self.bases.searchsorted(offsets, "right") - 1
        local = (offsets - self.bases[owners]).tolist()
        spans = pairwise([*offsets.searchsorted(self.bases).tolist(), len(offsets)])
        for doc, names, (start, end) in zip(self.docs, self._stored, spans, strict=True):
            if name in names:
                clear_values(doc, name)
            if end > start:
                write_values(doc, name, local[start:end], values[start:end])
