"""The callback `spacy_sbd.cubic_size_check.v1`."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from spacy.language import Language

from ..pipeline.limits import within_cubic_limit
from .scripts import read_scripts


def make_cubic_size_check(path: str | Path | None) -> Callable[[Language], Language]:
    """Refuses too large a corpus before any of it is tokenized, or any component trained."""

    def check(nlp: Language) -> Language:
        scripts = read_scripts(path) if path else ()
        deque(within_cubic_limit((s, sum(map(len, s.sentences)) * s.copies) for s in scripts), 0)
        return nlp

    return check
