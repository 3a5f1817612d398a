"""A tokenizer that equals spaCy's Japanese one, is faster, and takes text of any length."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import LEMMA, NORM, POS, TAG
from spacy.lang.ja import DetailedToken, JapaneseTokenizer, resolve_pos
from spacy.lang.ja.tag_map import TAG_MAP
from spacy.lang.ja.tag_orth_map import TAG_ORTH_MAP
from spacy.language import Language
from spacy.tokens import Doc, MorphAnalysis
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..errors import InputError
from .analysis import Analyser, Analysis, analyse
from .lexicon import Lexicon
from .roles import Entry

# About a thousand hours of speech.
MAX_CHARACTERS = 20_000_000

_ATTRIBUTES = [TAG, LEMMA, NORM, POS]
_POS, _MORPH, _ORTH, _BLANK = range(3, 7)

# The mode A analysis behind each Doc, kept so that components need not repeat it.
analyses: WeakKeyDictionary[Doc, Analysis] = WeakKeyDictionary()


def make_tokenizer(split_mode: str | None = None) -> Callable[[Language], "Tokenizer"]:
    def create(nlp: Language) -> Tokenizer:
        nlp.max_length = MAX_CHARACTERS  # spaCy does not save it
        return Tokenizer(nlp.vocab, split_mode)

    return create


class Tokenizer(DummyTokenizer):
    """Describes each word type once, and fills a Doc from those descriptions."""

    def __init__(self, vocab: Vocab, split_mode: str | None = None, sudachi: Any = None) -> None:
        if split_mode not in (None, "A", "B", "C"):
            raise InputError(f"split_mode is {split_mode!r}; it must be 'A', 'B' or 'C'.")
        self.vocab = vocab
        self.split_mode = split_mode or "A"
        shared = self.split_mode == "A" and sudachi is None
        self._analyse = analyse if shared else Analyser(self.split_mode, sudachi)
        self._lock = threading.Lock()
        self._lexicon: Lexicon | None = None
        self._ids = np.zeros((0, _BLANK + 1), np.uint64)
        self._morphs: list[MorphAnalysis] = []
        self._morph_ids: dict[tuple[str, str], int] = {}  # by inflection and reading

    @classmethod
    def like(cls, stock: JapaneseTokenizer) -> "Tokenizer":
        """Ours in place of spaCy's, whose Sudachi is kept for the sake of any user dictionary."""
        return cls(stock.vocab, stock.split_mode, stock.tokenizer)

    def __reduce__(self) -> tuple[type, tuple[Vocab, str]]:
        return Tokenizer, (self.vocab, self.split_mode)

    def __call__(self, text: str, cuts: Sequence[int] = ()) -> Doc:
        """Tokenize `text` so that no token spans an offset in `cuts`."""
        analysis = self._analyse(text, cuts)
        rows = analysis.rows
        with self._lock:
            ids = self._intern(analysis)
            spaces = [False] * len(ids)
            if np.count_nonzero(ids[:, _BLANK]):
                kept, spaces = self._join_blanks(analysis, ids)
                ids, rows = ids[kept], rows[kept]
            doc = Doc(self.vocab, ids[:, _ORTH].tolist(), spaces)
            if len(ids):
                ids[:, _POS] = universal_pos(ids[:, _POS].tolist())
                doc.from_array(_ATTRIBUTES, ids[:, :_MORPH])  # type: ignore[arg-type]
                # `from_array` would decode and hash each token's features again.
                morphs = self._morphs
                for token, index in zip(doc, ids[:, _MORPH].tolist(), strict=True):
                    token.morph = morphs[index]
        if self.split_mode == "A":
            analyses[doc] = analysis
        else:  # GiNZA's compound splitter reads these
            parts = map(analysis.lexicon.parts.get, rows.tolist())
            doc.user_data["sub_tokens"] = [
                splits and [list(map(_detailed, split)) for split in splits] for splits in parts
            ]
        return doc

    @property
    def _in_zone(self) -> bool:
        return self.vocab.in_memory_zone  # type: ignore[attr-defined]

    def _intern(self, analysis: Analysis) -> np.ndarray:
        """The vocabulary's ids for each word, adding the strings of new types."""
        lexicon, rows = analysis
        if lexicon is not self._lexicon:
            self._lexicon, self._ids = lexicon, self._ids[:0]
            self._morphs, self._morph_ids = [], {}
        if len(self._ids) < len(lexicon.table):
            self._ids = np.pad(self._ids, ((0, len(lexicon.table) - len(self._ids)), (0, 0)))
        ids = self._ids.take(rows, axis=0)
        if np.count_nonzero(ids[:, _ORTH]) < len(ids):
            new = list(set(rows[ids[:, _ORTH] == 0].tolist()))
            self._ids[new] = [self._add(lexicon.entries[row]) for row in new]
            ids = self._ids.take(rows, axis=0)
            if self._in_zone:  # these strings are freed with the zone
                self._ids[new] = 0
        return ids

    def _add(self, entry: Entry) -> tuple[int, ...]:
        surface, tag, _, _, lemma, norm, reading = entry
        # A zone never frees morphology, so unknown words' own spellings would pile up there.
        if self._in_zone and (reading.lower() == norm.lower() or tag == "名詞-数詞"):
            reading = ""
        add = self.vocab.strings.add
        orth = add(surface)
        return (
            add(tag),
            add(lemma) if lemma and lemma != surface else orth,
            add(norm) if norm != surface else orth,
            pos_class(surface, tag),
            self._morph_id(_inflection(entry), reading),
            orth,
            surface.isspace(),
        )

    def _morph_id(self, inflection: str, reading: str) -> int:
        if (inflection, reading) not in self._morph_ids:
            features = {"Inflection": inflection} if inflection else {}
            if reading:
                features["Reading"] = reading.replace("=", "_").replace("|", "_")
            self._morphs.append(MorphAnalysis(self.vocab, features))
            self._morph_ids[inflection, reading] = len(self._morphs) - 1
        return self._morph_ids[inflection, reading]

    def _join_blanks(self, analysis: Analysis, ids: np.ndarray) -> tuple[np.ndarray, list[bool]]:
        """As spaCy does: one space trails its word, and the rest of a run is one token."""
        blank = ids[:, _BLANK] > 0
        kept, spaces = ~blank, np.zeros(len(ids), bool)
        entries = analysis.lexicon.entries
        runs = np.flatnonzero(np.diff(blank, prepend=False, append=False)).reshape(-1, 2)
        for start, end in runs.tolist():
            surfaces = [entries[row].surface for row in analysis.rows[start:end].tolist()]
            if start and surfaces[0] == " ":
                spaces[start - 1] = True
                del surfaces[0]
            if gap := "".join(surfaces):
                ids[start] = self._add(Entry(gap, "空白", "", "", gap, gap, ""))
                kept[start] = True
        return kept, spaces[kept].tolist()

    # The config holds the only setting. Loading replaces the vocabulary's strings.
    def from_bytes(self, data: bytes, **kwargs: Any) -> "Tokenizer":
        self._lexicon = None
        return self

    def from_disk(self, path: str | Path, **kwargs: Any) -> "Tokenizer":
        return self.from_bytes(b"")


def _inflection(entry: Entry) -> str:
    return f"{entry.conjugation_type};{entry.conjugation_form}".strip(";")


def _detailed(entry: Entry) -> DetailedToken:
    return DetailedToken(
        entry.surface, entry.tag, _inflection(entry), entry.lemma, entry.norm, entry.reading, None
    )


# The rules see a word's tag and, for a few words, its surface.
_CLASSES = [(tag, surface) for tag in TAG_MAP for surface in ("", *TAG_ORTH_MAP.get(tag, ()))]
_CLASS_IDS = {key: index for index, key in enumerate(_CLASSES)}


def pos_class(surface: str, tag: str) -> int:
    return _CLASS_IDS.get((tag, surface), _CLASS_IDS[tag, ""])


def universal_pos(classes: list[int]) -> list[int]:
    rules, tags, imposed = _rules(), [], None
    for own, after in pairwise([*classes, -1]):
        # A word whose POS was imposed imposes none itself.
        tag, imposed = (imposed, None) if imposed else rules[own][after]
        tags.append(tag)
    return tags


@cache
def _rules() -> list[list[tuple[int, int | None]]]:
    """A word's own POS and the one it imposes on the next, by the classes of both."""
    next_tags = [*(tag for tag, _ in _CLASSES), None]
    return [[resolve_pos(word, tag, after) for after in next_tags] for tag, word in _CLASSES]
