"""spaCy's Universal POS rules for Japanese, applied to a whole text at once."""

from functools import cache

import numpy as np
from spacy.lang.ja import resolve_pos
from spacy.lang.ja.tag_map import TAG_MAP
from spacy.lang.ja.tag_orth_map import TAG_ORTH_MAP

# The rules see a word's tag and, for a few words, its surface.
_CLASSES = [(tag, surface) for tag in TAG_MAP for surface in ("", *TAG_ORTH_MAP.get(tag, ()))]
_CLASS_IDS = {key: index for index, key in enumerate(_CLASSES)}


def pos_class(surface: str, tag: str) -> int:
    return _CLASS_IDS.get((tag, surface), _CLASS_IDS[tag, ""])


def universal_pos(classes: np.ndarray) -> np.ndarray:
    following = np.empty_like(classes)
    following[:-1] = classes[1:]
    following[-1] = len(_CLASSES)
    own, imposed = _rules()[:, classes, following]
    setters = imposed.nonzero()[0]
    if len(setters) > 1 and (chained := setters[1:] - setters[:-1] == 1).any():
        # A word whose POS was imposed imposes none, so every other word of a chain counts.
        heads = np.maximum.accumulate(np.where(np.append(False, chained), 0, setters))
        setters = setters[(setters - heads) % 2 == 0]
    own[setters + 1] = imposed[setters]
    return own


@cache
def _rules() -> np.ndarray:
    """A word's own POS and the one it imposes on the next, by the classes of both."""
    next_tags = [*(tag for tag, _ in _CLASSES), None]
    pairs = [[resolve_pos(word, tag, after) for after in next_tags] for tag, word in _CLASSES]
    return np.array([[[p[side] or 0 for p in row] for row in pairs] for side in (0, 1)], np.uint64)
