"""Classes of characters, looked up for a whole text at once."""

import re
from functools import cache

import numpy as np


def spoken_mask(text: str) -> np.ndarray:
    """For each character, whether it is spoken: a letter, a digit or a percent sign."""
    characters = np.array([text]).view("U1")[: len(text)]
    return np.char.isalnum(characters) | (characters == "%") | (characters == "％")


# The order matters: visible kinds start at OTHER, and Japanese ones at MARK.
INVISIBLE, SPACE, LINE, OTHER, LATIN_CLOSING, DIGIT, LETTER = range(7)
MARK, CLOSING, SMALL_KANA, KANA, KANJI = range(7, 12)

SPACES = " \t\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff"
INVISIBLE_RUN = re.compile(f"[{_INVISIBLE}]+")

# Later rows override earlier ones.
_RANGES = (
    (MARK, "\u3001-\u303f\u3200-\u33ff\uff01-\uff65\uffe0-\uffe6"),
    (KANA, "\u3041-\u30ff\u31f0-\u31ff\uff66-\uff9f"),
    (KANJI, "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef"),
    (SMALL_KANA, "ぁぃぅぇぉゃゅょァィゥェォャュョｧ-ｮﾞﾟ\u3099\u309a"),
    (MARK, "・"),
    (CLOSING, "。、，．？！」』）】｡､｣"),
    (LATIN_CLOSING, ".,?!"),
    (DIGIT, "0-9０-９"),
    (LETTER, "A-Za-zＡ-Ｚａ-ｚÀ-ÖØ-öø-\u024f\u0370-\u052f\uac00-\ud7a3"),
    (INVISIBLE, _INVISIBLE),
    (SPACE, SPACES),
    (LINE, LINE_BREAKS),
)

# Roughly how many morae a character of each kind takes to say.
MORAE = np.zeros(KANJI + 1)
MORAE[[OTHER, DIGIT, LETTER, SMALL_KANA, KANA, KANJI]] = 0.5, 2.0, 1.0, 0.2, 1.0, 1.8


@cache
def _kind_table() -> np.ndarray:
    table = np.full(0x110000, OTHER, dtype=np.uint8)
    for kind, ranges in _RANGES:
        for first, last in re.findall("(.)(?:-(.))?", ranges, flags=re.DOTALL):
            table[ord(first) : ord(last or first) + 1] = kind
    return table


def to_codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def from_codes(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le")


def kinds_of(codes: np.ndarray) -> np.ndarray:
    return _kind_table().take(codes)


def has_japanese(text: str) -> bool:
    return bool((kinds_of(to_codes(text)) >= KANA).any())


def spoken_only(text: str) -> str:
    """The text without marks, symbols and spaces: what training and scoring compare."""
    return from_codes(to_codes(text)[spoken_mask(text)])
