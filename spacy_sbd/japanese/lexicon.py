"""A table of the word types seen so far, so that each is described only once."""

import re
import unicodedata
from collections.abc import Hashable
from typing import Any
from zlib import crc32

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from .roles import Entry, Trait, role_of, traits_of

# Saved models name these columns: changing what one means needs a new format version.
COLUMNS = (
    "word",  # the surface, whatever its width, letter case or digits
    "norm",
    "reading",
    "tag",
    "type",  # conjugation type
    "form",  # conjugation form
    "kind",  # tag and conjugation form
    "pos",  # two levels of the tag, and the coarse form
    "shape",  # a function word itself; the kind of any other
    "ending",  # the last kana, or the script
    "role",
    "traits",
    "length",
    "morae",  # how long it takes to say
)
ROLE, TRAITS, LENGTH, MORAE = map(COLUMNS.index, ("role", "traits", "length", "morae"))

_DIGITS = re.compile(r"\d+")
_WITHOUT_GLIDES = str.maketrans("", "", "ャュョァィゥェォ")
_FUNCTION_TAGS = ("助詞", "助動詞", "接続詞", "連体詞", "感動詞-フィラー", "形状詞-助動詞語幹")


class Lexicon:
    """Word types by row. Rows are only ever added, so a row number stays valid."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.table = np.zeros((1024, len(COLUMNS)), np.uint32)
        self.rows: dict[Hashable, int] = {}
        self.parts: dict[int, Any] = {}  # how a long unit splits, in modes B and C

    def add(self, entry: Entry) -> int:
        row = self.rows.get(entry)
        if row is None:
            row = len(self.entries)
            if row == len(self.table):
                self.table = np.concatenate([self.table, np.zeros_like(self.table)])
            self.table[row] = _describe(entry)
            self.entries.append(entry)
            self.rows[entry] = row
        return row


def fold_word(surface: str) -> str:
    return _DIGITS.sub("0", "".join(unicodedata.normalize("NFKC", surface).lower().split()))


def norm_id(norm: str) -> int:
    """The `norm` column's value: spaCy's own hash, which keys word vectors."""
    return hash_string(norm) & 0xFFFFFFFF


def _describe(entry: Entry) -> list[int]:
    word = fold_word(entry.surface)
    norm = "0" if entry.tag == "名詞-数詞" else entry.norm
    # Without punctuation Sudachi cannot tell these two forms apart where it matters.
    form = entry.conjugation_form.partition("-")[0].replace("連体形", "終止形")
    kind = entry.tag + entry.conjugation_form
    pos = "-".join(entry.tag.split("-")[:2]) + form
    if entry.tag.startswith(_FUNCTION_TAGS):
        shape = pos + (word if entry.conjugation_form else norm)
    else:
        shape = entry.tag + form
    strings = (entry.reading, entry.tag, entry.conjugation_type, entry.conjugation_form)
    role = role_of(entry)
    traits = traits_of(entry, role)
    morae = len((entry.reading or entry.surface).translate(_WITHOUT_GLIDES))
    return [
        crc32(word.encode()),
        norm_id(norm),
        *(crc32(text.encode()) for text in (*strings, kind, pos, shape, _ending(word))),
        role,
        traits,
        len(entry.surface),
        0 if traits & Trait.SILENT.value else max(morae, 1),
    ]


def _ending(word: str) -> str:
    last = word[-1:]
    if "ぁ" <= last <= "ん" or last == "ー":
        return last
    return "latin" if last.isascii() else "katakana" if "ァ" <= last <= "ヶ" else "kanji"
