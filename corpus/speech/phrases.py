"""What the synthesiser reads: sentences cut into phrases, each with the silence before it."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from corpus.documents import Document
from spacy_sbd.training.augmenters.pauses import BOUNDARIES_WITH_PAUSE, INNER_PAUSES_PER_CHARACTER
from spacy_sbd.transcript.characters import spoken_only

# The deciles are from the public clause-unit times of 38 CSJ talks. The outer two are ours.
UNPAUSED_ENDS = 1 - BOUNDARIES_WITH_PAUSE
END_PAUSE_QUANTILES = (0.2, 0.33, 0.41, 0.48, 0.57, 0.66, 0.79, 0.94, 1.19, 1.65, 3.0)
# Assumed, for want of figures: inner pauses are shorter, and most commas have one.
INNER_PAUSE_SCALE = 0.5
PAUSED_COMMAS = 0.7
NO_PAUSE, SHORTEST_PAUSE, LONGEST_PAUSE = 0.04, 0.2, 3.0


class Line(NamedTuple):
    text: str
    gap: float
    sentence: int


def real_script(document: Document) -> list[Line]:
    """The phrases and gaps of a recording."""
    lines, previous_end = [], 0.0
    for number, sentence in enumerate(document.reference.to_json()["sentences"]):
        assert isinstance(sentence, dict), f"{document.id} has no times"
        for piece in sentence["pieces"]:
            # A sentence end inside a phrase has no time, and no pause.
            gap = min(max(piece.get("start", 0) - previous_end, NO_PAUSE), LONGEST_PAUSE)
            lines.append(Line(piece["text"], round(gap, 2), number))
            previous_end = piece.get("end", 0)
    return lines


def simulated_script(document: Document) -> list[Line]:
    """Phrases and gaps drawn at random, the same each time for one document."""
    rng = random.Random(document.id)
    lines = []
    for number, text in enumerate(document.texts):
        for start, end in pairwise([0, *_pause_offsets(text, rng), len(text)]):
            quantile = rng.uniform(0, len(END_PAUSE_QUANTILES) - 1)
            gap = float(np.interp(quantile, range(len(END_PAUSE_QUANTILES)), END_PAUSE_QUANTILES))
            if start:
                gap = max(gap * INNER_PAUSE_SCALE, SHORTEST_PAUSE)
            elif rng.random() < UNPAUSED_ENDS:
                gap = NO_PAUSE
            lines.append(Line(text[start:end], round(gap, 2), number))
    return lines


def _pause_offsets(text: str, rng: random.Random) -> list[int]:
    """Most commas, and enough other phrase starts to reach the measured rate."""
    starts = list(_phrase_starts(text))
    commas = sum(text[start - 1] == "、" for start in starts)
    wanted = INNER_PAUSES_PER_CHARACTER * len(spoken_only(text)) - PAUSED_COMMAS * commas
    chance = wanted / max(len(starts) - commas, 1)
    return [s for s in starts if rng.random() < (PAUSED_COMMAS if text[s - 1] == "、" else chance)]


def _phrase_starts(text: str) -> Iterator[int]:
    """Offsets of words after a comma, and of content words after a particle or the like."""
    for before, word in pairwise(_tokenizer().tokenize(text)):
        kind, subkind = word.part_of_speech()[:2]
        content = kind not in ("助詞", "助動詞", "接尾辞") and subkind not in (
            "非自立可能",
            "助動詞語幹",
        )
        closed = before.part_of_speech()[0] in ("助詞", "感動詞", "接続詞", "副詞")
        spoken = spoken_only(word.surface()) and spoken_only(text[: word.begin()])
        if spoken and (before.surface() == "、" or (closed and content)):
            yield word.begin()


@cache
def _tokenizer() -> Any:
    from sudachipy import Dictionary

    return Dictionary().create()
