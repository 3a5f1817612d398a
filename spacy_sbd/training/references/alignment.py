"""Compares recognised text with its reference, character by character."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from ...japanese.analysis import analyse
from ...transcript.characters import spoken_mask

# About twenty hours of speech in one talk. Exact alignment takes length times errors.
MAX_CHARACTERS = 400_000

_WITH_ACCENTS = re.compile(".[\u0300-\u036f\u3099\u309aﾞﾟ]*", re.DOTALL)
# Other alignments of the same cost are sought in this much of the reference on each side,
# and this far from the one that was found.
_CONTEXT, _REACH = 120, 24
# A first guess at the distance lets rapidfuzz work in a band that it widens as needed.
_HINT = 64


class Folded(NamedTuple):
    """Text without marks, spaces, or differences of width and case."""

    text: str
    places: np.ndarray  # for each offset in the original, the offset in `text`


class Edits(NamedTuple):
    """Substitutions, insertions and deletions, and the length of the reference."""

    errors: int
    length: int


def fold(text: str) -> Folded:
    characters = _WITH_ACCENTS.findall(text)
    folded = list(map(_fold_character, characters))
    ends = np.cumsum(list(map(len, folded)), dtype=int)
    return Folded("".join(folded), np.append(0, ends.repeat(list(map(len, characters)))))


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    if not spoken_mask(character)[0]:
        return ""
    folded = unicodedata.normalize("NFKC", character).casefold()
    return "".join(letter for letter, kept in zip(folded, spoken_mask(folded), strict=True) if kept)


class Alignment:
    """An alignment of least edit distance between two folded texts."""

    def __init__(self, reference: str, heard: str) -> None:
        self.reference, self.heard = reference, heard
        edits = Levenshtein.editops(reference, heard, score_hint=_HINT)
        self.character_edits = Edits(len(edits), len(reference))
        # Each gap of the reference faces these gaps of the heard text: several at an insertion.
        self.first, self.last = np.zeros((2, len(reference) + 1), int)
        for run in edits.as_opcodes():
            start, end = run.src_start, run.src_end
            if run.tag != "insert":
                steps = 0 if run.tag == "delete" else np.arange(1, end - start + 1)
                self.first[start + 1 : end + 1] = run.dest_start + steps
                self.last[start + 1 : end + 1] = run.dest_start + steps
            self.last[end] = run.dest_end

    def word_edits(self) -> Edits:
        reference, heard = _words(self.reference), _words(self.heard)
        return Edits(Levenshtein.distance(reference, heard, score_hint=_HINT), len(reference))

    def facing(self, gap: int) -> Iterator[int]:
        """The heard gaps that some best alignment puts opposite a gap of the reference.

        Best alignments tie wherever a misheard stretch differs in length, as in 今日 and きょう,
        and a score should not depend on which of them the library returns.
        """
        first, last = int(self.first[gap]), int(self.last[gap])
        yield from range(first, last + 1)
        left, right = max(gap - _CONTEXT, 0), min(gap + _CONTEXT, len(self.reference))
        start, end = int(self.first[left]), int(self.last[right])
        before, after = self.reference[left:gap], self.reference[gap:right]

        def cost(cut: int) -> int:
            head, tail = self.heard[start:cut], self.heard[cut:end]
            return Levenshtein.distance(before, head) + Levenshtein.distance(after, tail)

        if least := cost(first):
            earlier = range(max(first - _REACH, start), first)
            later = range(last + 1, min(last + _REACH, end) + 1)
            yield from (cut for cut in (*earlier, *later) if cost(cut) <= least)


def _words(text: str) -> Sequence[str]:
    ends = analyse(text).lengths().cumsum().tolist()
    return [text[start:end] for start, end in pairwise([0, *ends])]
