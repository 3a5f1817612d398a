"""What white space means: a break between phrases, a mere separator, or part of Latin text.

Each decision looks at a bounded window, so a stream of chunks gives the same as the whole text.
"""

import re
from typing import NamedTuple

import numpy as np

from . import characters as chars
from .dictionary import fuse
from .transcript import Break

LOOK_BACK = 20
LOOK_AHEAD = 10
# Japanese words average under two characters, and a recogniser's phrases several times that.
_LONGEST_MEAN_WORD = 3.5
_LONGEST_FUSING_WORD = 4
# Stands between the words of a list. It keeps Latin words apart, and is no evidence.
WORD_GAP = "\v"
_LONE_PARTICLE = re.compile(r"(?<!\S)(?:[ぁ-ゖ]|です|ます|から|って)(?!\S)")


class Spacing(NamedTuple):
    """A text without its white space. Each array has an entry per visible character."""

    positions: np.ndarray  # in the raw text
    codes: np.ndarray
    kinds: np.ndarray
    breaks: np.ndarray  # Break flags before the character
    spaced: np.ndarray  # the code of the space that stays before it, or 0

    def write(self) -> tuple[str, np.ndarray]:
        """The clean text, and the offset in it of each character and of the end."""
        codes = np.insert(self.codes, np.flatnonzero(self.spaced), self.spaced[self.spaced > 0])
        offsets = np.arange(len(self.codes)) + np.cumsum(self.spaced > 0)
        return chars.from_codes(codes), np.append(offsets, len(codes))


def has_spaced_words(text: str) -> bool:
    """Whether a file has spaces between all words or characters, so that particles stand alone."""
    runs = text.split()
    return 6 * len(_LONE_PARTICLE.findall(text)) >= max(len(runs), 7)


def read_spacing(raw: str, keep_spaces: bool = False) -> Spacing:
    """Take the white space out of `raw` and say what each run of it meant.

    With `keep_spaces`, every space inside a line stays.
    """
    codes = chars.to_codes(raw)
    all_kinds = chars.kinds_of(codes)
    positions = np.flatnonzero(all_kinds >= chars.OTHER)
    kinds = all_kinds[positions]
    lines = _gaps_holding(all_kinds == chars.LINE, positions)
    spaces = np.setdiff1d(_gaps_holding(all_kinds == chars.SPACE, positions), lines, True)
    codes, blanks = codes[positions], codes[positions - 1]
    breaks = np.zeros(len(kinds), dtype=np.uint8)
    spaced = np.zeros(len(kinds), dtype=np.uint32)

    latin = _in_latin_text(lines, codes, kinds)
    breaks[lines[~latin]] = Break.LINE
    listed = blanks[lines] == ord(WORD_GAP)
    # A list gives 1,000 and 3.5 as three words each.
    in_number = listed & (kinds[lines - 1] == chars.LATIN_CLOSING) & (kinds[lines] == chars.DIGIT)
    in_number &= kinds.take(lines - 2, mode="clip") == chars.DIGIT
    closes = (kinds[lines] == chars.LATIN_CLOSING) | (codes[lines] == ord("%"))
    spaced[lines[latin & ~closes & ~in_number]] = ord(" ")

    latin = _in_latin_text(spaces, codes, kinds)
    line_ends = np.append(lines, len(kinds))[np.searchsorted(lines, spaces)]
    window = np.maximum(spaces - LOOK_BACK, 0), np.minimum(spaces + LOOK_AHEAD, line_ends)
    width = window[1] - window[0]
    nearby = _count_inside(spaces[~latin], *window)
    separates_words = (nearby >= 2) & (width <= _LONGEST_MEAN_WORD * (nearby + 1))
    gaps = _count_inside(spaces, *window) + _count_inside(lines, *window)
    separates_characters = (nearby >= 2) & (gaps == width - 1)
    beside_letter = (kinds[spaces - 1] == chars.LETTER) | (kinds[spaces] == chars.LETTER)
    breaks[spaces[~(latin | separates_words | beside_letter)]] = Break.SPACE
    spaced[spaces[latin & ~separates_characters]] = ord(" ")
    if keep_spaces:
        breaks[spaces[~(latin | beside_letter)]] = Break.SPACE
        spaced[spaces] = np.where(blanks[spaces] == ord("\u3000"), blanks[spaces], ord(" "))
    # Without its space, 今 日本 would read as 今日 本.
    gaps = np.append(spaces[~separates_characters], lines[listed])
    gaps = gaps[
        (kinds[gaps - 1] == chars.KANJI) & (kinds[gaps] == chars.KANJI) & (spaced[gaps] == 0)
    ]
    if len(gaps):
        text = chars.from_codes(codes)
        edges = np.sort(np.concatenate([[0, len(text)], spaces, lines]))
        index = edges.searchsorted(gaps)
        for start, gap, end in np.column_stack([edges[index - 1], gaps, edges[index + 1]]).tolist():
            short = max(gap - start, end - gap) <= _LONGEST_FUSING_WORD and end - gap > 1
            if breaks[gap] == Break.SPACE.value or (short and fuse(text[start:gap], text[gap:end])):
                spaced[gap] = ord(" ")
    return Spacing(positions, codes, kinds, breaks, spaced)


def _in_latin_text(gaps: np.ndarray, codes: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Whether neither side is Japanese, nor both are symbols such as … and ♪."""
    sides = np.stack([gaps - 1, gaps])
    symbols = (kinds[sides] == chars.OTHER) & (codes[sides] >= ord("‐"))
    return (kinds[sides] < chars.MARK).all(axis=0) & ~symbols.all(axis=0)


def _gaps_holding(wanted: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The visible characters, bar the first, that have a wanted character in the gap before."""
    gaps = np.searchsorted(positions, np.flatnonzero(wanted))
    return gaps[(np.diff(gaps, prepend=0) > 0) & (gaps < len(positions))]


def _count_inside(gaps: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    return np.searchsorted(gaps, highs) - np.searchsorted(gaps, lows, side="right")
