"""Asks a language model, through kenlm, what a boundary adds to the likelihood of a text."""

import tempfile
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError

# Tokens are bytes that end in a space, so that adding them makes a text for kenlm.
BEGIN_TOKEN, END_TOKEN, NO_TOKEN = (np.array(text, object) for text in (b"<s> ", b"</s> ", b""))


def import_kenlm() -> Any:
    try:
        import kenlm
    except ImportError:
        raise InputError(
            "The language model needs kenlm. Install the extra: pip install 'spacy_sbd[slm]'."
        ) from None
    return kenlm


class LanguageModel:
    """An ARPA or KenLM binary file, or its contents. It is loaded on first use."""

    def __init__(self, source: Path | bytes) -> None:
        self.source = source

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        # A kenlm model pickles as its path, which another machine does not have.
        return LanguageModel, (self.contents(),)

    def contents(self) -> bytes:
        if isinstance(self.source, bytes):
            return self.source
        self.check()
        return self.source.read_bytes()

    def check(self) -> None:
        """Load it now, so that a missing or broken file is named before anything else is done."""
        _ = self.kenlm

    @cached_property
    def kenlm(self) -> Any:
        if isinstance(self.source, Path):
            return _load(self.source, str(self.source))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            path.write_bytes(self.source)
            return _load(path, "The saved language model")

    @property
    def reach(self) -> int:
        """How many words on each side of a gap a boundary there has to do with."""
        return self.kenlm.order - 1

    def gains(self, tokens: np.ndarray, gaps: np.ndarray, previous: np.ndarray) -> np.ndarray:
        """What a boundary at each gap adds to log P(Y), given the gap of the boundary before it
        and no later one. END_TOKEN follows each talk in `tokens`."""
        before = after = NO_TOKEN
        ended = np.zeros(len(gaps), bool)
        for step in range(self.reach):
            back = gaps - step - 1
            opening = np.where(back == previous - 1, BEGIN_TOKEN, NO_TOKEN)
            before = np.where(back >= previous, tokens.take(back, mode="clip"), opening) + before
            ahead = np.where(ended, NO_TOKEN, tokens.take(gaps + step, mode="clip"))
            after = after + ahead
            ended |= ahead == END_TOKEN
        apart = self._scores(before, False, True) + self._scores(after, True, False)
        return (apart - self._scores(before + after, False, False)) * np.log(10)

    def _scores(self, texts: np.ndarray, begins: bool, ends: bool) -> np.ndarray:
        scores = map(self.kenlm.score, texts.tolist(), repeat(begins), repeat(ends))
        return np.fromiter(scores, np.float64, len(texts))


def _load(path: Path, name: str) -> Any:
    kenlm = import_kenlm()
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    config.load_method = kenlm.LoadMethod.READ  # so that a temporary file can be deleted
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeDecodeError):  # kenlm's message quotes the file's first bytes
        raise InputError(
            f"{name}: cannot be read as a language model. It must be an ARPA or KenLM binary file "
            "of order 2 to 6, with <s> and </s>."
        ) from None
