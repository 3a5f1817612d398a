"""Several Docs as one run of words, so that each model is called once for all of them."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

import numpy as np
from spacy.attrs import IDX, SPACY
from spacy.tokens import Doc

from ..japanese.analysis import analyse
from ..japanese.lexicon import COLUMNS, LENGTH, TRAITS, fold_word
from ..japanese.roles import Trait
from ..japanese.tokenizer import analyses
from ..japanese.unmarked import doubtful_stops, read_past_stops
from ..models.words import PADDING, WordTable
from .extensions import (
    CLAUSE,
    SLM_GAIN,
    clear_values,
    read_values,
    stored_names,
    transcript_of,
    write_default,
    write_values,
)
from .from_transcript import turn_offsets

# The latest batch alone, for as long as its first Doc lives.
_latest: list[tuple[object, "Batch", ref[Doc]]] = []
_tables: WeakKeyDictionary[Doc, np.ndarray] = WeakKeyDictionary()
_SPACE, _STOP, _SILENT = map(int, (Trait.SPACE, Trait.STOP, Trait.SILENT))
_SEPARATOR = re.compile(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])")


def word_table(doc: Doc) -> np.ndarray:
    """The lexicon's columns for the mode A words of `doc`, whose lengths add up to its text's.

    These are its tokens if our tokenizer made it, except around a doubtful stop. Otherwise the
    text is analysed afresh, so that a model gives the same boundaries whoever tokenized the Doc.
    """
    table = _tables.get(doc)
    if table is None:
        table = _tables[doc] = _read_words(doc)
    return table


def _read_words(doc: Doc) -> np.ndarray:
    analysis = analyses.pop(doc, None)
    if analysis is None:
        if len(doc) > 1 and doc.to_array(SPACY)[:-1].all():  # as `Doc(vocab, words)` leaves it
            return _without_separators(doc.text)
        analysis = analyse(doc.text, turn_offsets(transcript_of(doc)))
    table = analysis.table()
    present = int(np.bitwise_or.reduce(table[:, TRAITS]))
    if present & _SPACE and np.count_nonzero(table[:, TRAITS] & _SPACE) > 2 + len(table) // 3:
        return _without_separators(doc.text)
    if present & _STOP and (doubtful := doubtful_stops(table)).any():
        text = analysis.text()
        return read_past_stops(table, doubtful, text, turn_offsets(transcript_of(doc)))
    return table


def _without_separators(text: str) -> np.ndarray:
    """Spaces after every word or character say nothing, and spoil the analysis."""
    kept = np.ones(len(text) + 1, bool)
    kept[[match.start() for match in _SEPARATOR.finditer(text)]] = False
    table = analyse(_SEPARATOR.sub("", text)).table()
    ends = kept.nonzero()[0][table[:, LENGTH].cumsum()]
    table[:, LENGTH] = np.diff(ends, prepend=0)
    return table


_NO_OFFSET = np.array([-1])
_BLANK_WORDS = np.zeros((PADDING, len(COLUMNS)), np.uint32)
_BLANK_WORDS[:, LENGTH] = 1  # so that no two words share an offset


class Batch:
    """The words of several Docs, and the way back to their tokens.

    Offsets count characters through all the Docs. Marks and white space are not words: they
    describe the gap that they stand in.

    Attributes:
        words: The table that models read.
        offsets, marks: (words,) each word's offset, and the `Trait`s of the marks before it.
        mark_offsets, mark_traits, mark_words: (marks,) the same for each mark, and the next word.
        bases, firsts, ends: (docs,) each Doc's offset, first word, and the word after its last.
        forced_words: The words after a `Break.TURN` or a long silence, once `add_evidence` has run.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self._texts: dict[int, str] = {}
        tables = [word_table(doc) for doc in docs]
        parts = [_BLANK_WORDS, *(part for rows in tables for part in (rows, _BLANK_WORDS))]
        table = np.concatenate(parts).T.copy()
        lengths = table[LENGTH].astype(np.int64)
        offsets = lengths.cumsum() - lengths
        firsts = np.array([*accumulate([len(rows) + PADDING for rows in tables], initial=PADDING)])
        self.bases = offsets[firsts[:-1]]
        silent = (table[TRAITS] & _SILENT).nonzero()[0]
        self.mark_offsets, self.mark_traits = offsets[silent], table[TRAITS][silent]
        self.marks = np.zeros(len(offsets) - len(silent), np.uint32)
        self.mark_words = self.forced_words = silent[:0]
        if len(silent):
            firsts -= silent.searchsorted(firsts)
            spoken = (table[TRAITS] & _SILENT == 0).nonzero()[0]
            table, offsets = table.take(spoken, axis=1), offsets[spoken]
            self.mark_words = offsets.searchsorted(self.mark_offsets)
            np.bitwise_or.at(self.marks, self.mark_words, self.mark_traits)
        self.offsets = offsets
        self.firsts, self.ends = firsts[:-1], firsts[1:] - PADDING
        self.words = self._make_words(table)

    @classmethod
    def of(cls, docs: Sequence[Doc]) -> "Batch":
        """The batch of these Docs, with the work that an earlier component has done on them."""
        # A Doc's length changes when its tokens are merged or split.
        identity = [(ref(doc), len(doc)) for doc in docs]
        known, shared, _ = next(iter(_latest), (None, None, None))
        if shared is None or known != identity:
            shared = cls(docs)
            shared.tokens  # noqa: B018  (worked out while it has its Docs)
            shared.docs = ()  # or they would keep their own entry alive
            _latest[:] = [(identity, shared, ref(docs[0], lambda _: _latest.clear()))]
        batch = cls.__new__(cls)
        batch.__dict__ = {**vars(shared), "docs": docs}
        return batch

    def _make_words(self, table: np.ndarray) -> WordTable:
        columns = dict(zip(COLUMNS, table, strict=True))
        real = columns["role"].astype(bool)
        first = np.zeros(len(real), np.intp)
        first[self.firsts] = self.firsts
        gaps = (real[1:] & real[:-1]).nonzero()[0] + 1
        return WordTable(columns, np.maximum.accumulate(first), gaps, table)

    @cached_property
    def token_offsets(self) -> np.ndarray:
        """(tokens,) the offset of each token of the Docs."""
        offsets = np.concatenate([doc.to_array(IDX) for doc in self.docs]).view(np.int64)
        return offsets + self.bases.repeat(list(map(len, self.docs)))

    @cached_property
    def cuts(self) -> np.ndarray:
        """(words,) where a sentence would start with each word: before its opening brackets."""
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
        """(words,) the token at each word's cut, or -1 where the Doc has no token edge there."""
        found = self.token_offsets.searchsorted(self.cuts)
        found[np.concatenate([self.token_offsets, _NO_OFFSET])[found] != self.cuts] = -1
        return found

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

    def column_of(self, offsets: np.ndarray, values: Any) -> np.ndarray:
        """(words,) small numbers, from those given for the gaps at `offsets`; elsewhere 0."""
        column = np.zeros(len(self.words), np.uint8)
        column[self.words_at(offsets)] = values
        column[0] = 0
        return column

    @cached_property
    def _stored(self) -> list[set[str]]:
        return list(map(stored_names, self.docs))

    @cached_property
    def _stored_anywhere(self) -> set[str]:
        return set().union(*self._stored)

    def has(self, name: str) -> bool:
        """Whether any Doc has a value for this extension."""
        return name in self._stored_anywhere

    def having(self, *names: str) -> list[bool]:
        """For each Doc, whether it has been given any of these extensions, or has no tokens."""
        pairs = zip(self.docs, self._stored, strict=True)
        return [not stored.isdisjoint(names) or not len(doc) for doc, stored in pairs]

    def read(self, name: str, docs: Sequence[Doc] | None = None) -> tuple[np.ndarray, list[Any]]:
        """A token extension's offsets and values, from these Docs or others with their texts."""
        offsets: list[int] = []
        values: list[Any] = []
        owners = zip(docs or self.docs, self._stored, self.bases.tolist(), strict=True)
        for doc, names, base in owners:
            if docs or name in names:
                found = read_values(doc, name)
                offsets += [base + offset for offset in found]
                values += found.values()
        return np.array(offsets, np.int64), values

    def write(self, name: str, offsets: np.ndarray, values: list[Any]) -> None:
        """Replace a token extension's values. `offsets` are tokens', in order."""
        places, bases = offsets.tolist(), self.bases.tolist()
        spans = pairwise([*(bisect_left(places, base) for base in bases), len(places)])
        for doc, names, base, (start, end) in zip(
            self.docs, self._stored, bases, spans, strict=True
        ):
            if name in names:
                clear_values(doc, name)
            if end > start:
                write_values(doc, name, [at - base for at in places[start:end]], values[start:end])
            elif len(doc) and name in (CLAUSE, SLM_GAIN):
                write_default(doc, name)  # so that a later component sees that this one has run

    def spell_new_words(self, known: Container[int]) -> dict[int, str]:
        """The folded spelling of each value of the `word` column that is not `known`."""
        columns = self.words.columns
        places = dict(zip(columns["word"].tolist(), range(len(self.words)), strict=True))
        new = [key for key in places if key not in known]
        words = np.array([places[key] for key in new], np.intp)
        owners = (self.firsts.searchsorted(words, "right") - 1).clip(0)
        starts = self.offsets[words] - self.bases[owners]
        ends = starts + columns["length"][words] * (columns["role"][words] > 0)
        spans = zip(new, owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return {key: fold_word(self.text_of(owner)[start:end]) for key, owner, start, end in spans}


Item = TypeVar("Item")


def minibatches(
    items: Iterable[Item], most: int = 1000, size: int = 12_000
) -> Iterator[list[Item]]:
    """Docs or Examples in groups of about `size` tokens, and of at most `most` items."""
    batch: list[Item] = []
    tokens = 0
    for item in items:
        batch.append(item)
        tokens += len(item)  # type: ignore[arg-type]
        if tokens >= size or len(batch) >= most:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
