"""How wide text is, and one width for its marks."""

import re
import unicodedata
from functools import cache

import numpy as np

from ..transcript.characters import to_codes

_FULL_WIDTH = str.maketrans("?!,.，．､｡｢｣･", "？！、。、。、。「」・")
# A mark beside Japanese is Japanese. That spares 1,000, ３．５, Next.js, .NET and dots in a row.
_JAPANESE_MARK = re.compile(
    r"(?=[?!,.，．､｡｢｣･])(?:[､｡｢｣･]|(?<=[^ -~])[?!]+|[?!]+(?=[^ -~]|$)"
    r"|(?<!\d)[，．]|[，．](?!\d)"
    r"|(?<=[^ -~\d]),|,(?=[^ -~\d]|$)"
    r"|(?<=[^ -~])\.(?![.A-Za-z\d])|(?<!\.)\.$)"
)
_ROUND_BRACKETS = re.compile(r"[(（]([^()（）]*)[)）]")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")


def full_width_marks(sentence: str) -> str:
    """The sentence with its Japanese marks as 、。？！「」（）. Its length stays the same."""
    if not _JAPANESE.search(sentence):
        return sentence
    sentence = _JAPANESE_MARK.sub(lambda marks: marks[0].translate(_FULL_WIDTH), sentence)
    return _ROUND_BRACKETS.sub(
        lambda pair: pair[0] if pair[0].isascii() else f"（{pair[1]}）", sentence
    )


@cache
def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    # Japanese fonts draw those of ambiguous width, such as … and ○, at full width.
    return 2 if unicodedata.east_asian_width(character) in ("W", "F", "A") else 1


def columns(text: str) -> int:
    """The display width: two for a full-width character, and one for a half-width one."""
    return sum(map(_columns, text))


def columns_before(text: str) -> np.ndarray:
    """(characters + 1,) the display width of the text before each offset."""
    codes, indices = np.unique(to_codes(text), return_inverse=True)
    widths = np.array([_columns(chr(code)) for code in codes.tolist()], np.int64)
    return np.append(0, widths[indices].cumsum())
