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
    pairs = classes * (len(_CLASSES) + 1)
    pairs[:-1] += classes[1:]
    pairs[-1] += len(_CLASSES)
    own, imposed = _rules().take(pairs, axis=1)
    # A word whose POS was imposed imposes none itself.
    last = -2
    for index in imposed.nonzero()[0].tolist():
        if index > last + 1:
            own[index + 1], last = imposed[index], index
    return own


@cache
def _rules() -> np.ndarray:
    """A word's own POS and the one it imposes on the next, by the classes of both."""
    next_tags = [*(tag for tag, _ in _CLASSES), None]
    pairs = [resolve_pos(word, tag, after) for tag, word in _CLASSES for after in next_tags]
    return np.array([[pair[side] or 0 for pair in pairs] for side in (0, 1)], np.uint64)
