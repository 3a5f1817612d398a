"""A table of the word types seen so far, so that each is described only once."""

import re
import unicodedata
from collections.abc import Hashable
from functools import cache, lru_cache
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
NUMBER = crc32(b"0")  # the `word` of any run of digits

_DIGITS = re.compile(r"\d+")
_GLIDES = re.compile("[ャュョァィゥェォ]")
_SILENT = Trait.SILENT.value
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
    word = unicodedata.normalize("NFKC", surface).lower()
    return word if word.isalpha() else _DIGITS.sub("0", "".join(word.split()))


def norm_id(norm: str) -> int:
    """The `norm` column's value: spaCy's own hash, which keys word vectors."""
    return hash_string(norm) & 0xFFFFFFFF


def _describe(entry: Entry) -> tuple[int, ...]:
    surface, tag, conjugation_type, conjugation_form, _, norm, reading = entry
    word = fold_word(surface)
    if tag == "名詞-数詞":
        norm = "0"
    grammar, shape, is_function_word = _describe_grammar(tag, conjugation_type, conjugation_form)
    if is_function_word:
        shape = crc32((word if conjugation_form else norm).encode(), shape)
    role = role_of(entry)
    traits = traits_of(entry, role)
    sounds = reading or surface
    return (
        crc32(word.encode()),
        norm_id(norm),
        crc32(reading.encode()),
        *grammar,
        shape,
        _ending(word[-1:]),
        role,
        traits,
        len(surface),
        0 if traits & _SILENT else len(sounds) - len(_GLIDES.findall(sounds)) or 1,
    )


@cache
def _describe_grammar(tag: str, kind: str, form: str) -> tuple[list[int], int, bool]:
    """The columns from `tag` to `pos`, the `shape`, and whether the word is added to that."""
    # Without punctuation Sudachi cannot tell these two forms apart where it matters.
    coarse = form.partition("-")[0].replace("連体形", "終止形")
    pos = "-".join(tag.split("-")[:2]) + coarse
    is_function_word = tag.startswith(_FUNCTION_TAGS)
    texts = (tag, kind, form, tag + form, pos, pos if is_function_word else tag + coarse)
    *columns, shape = (crc32(text.encode()) for text in texts)
    return columns, shape, is_function_word


@lru_cache(maxsize=4096)
def _ending(last: str) -> int:
    if not ("ぁ" <= last <= "ん" or last == "ー"):
        last = "latin" if last.isascii() else "katakana" if "ァ" <= last <= "ヶ" else "kanji"
    return crc32(last.encode())
