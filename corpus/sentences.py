"""A source's text or timed phrases as tidy sentences."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from corpus.documents import Sentence
from spacy_sbd.training.references.punctuated_text import sentence_ends

# Real talk is taken after this many sentences, which are mostly a jingle or set greetings.
OPENING = 5

_NOT_LETTER = re.compile(r"[^\w%％]|_")


@dataclass(frozen=True)
class Phrase:
    text: str
    start: float
    end: float
    speaker: str | None = None


def bare(text: str) -> str:
    """Letters, digits and % only, which is what scoring compares."""
    return _NOT_LETTER.sub("", text)


def tidy(text: str) -> str:
    """Drop white space, except one space between Latin words."""
    text = " ".join(text.split())
    return re.sub(r"(?<![!-~]) | (?![!-~])", "", text) if " " in text else text


def cut(text: str) -> list[str]:
    spans = pairwise([0, *sentence_ends(text)])
    return [s for start, end in spans if bare(s := tidy(text[start:end]))]


def cut_phrases(phrases: Iterable[Phrase], *, inside_quotes: bool = True) -> list[Sentence]:
    """Timed sentences from one speaker's consecutive phrases."""
    spoken = [phrase for phrase in phrases if bare(phrase.text)]
    offsets = list(accumulate((len(phrase.text) for phrase in spoken), initial=0))
    text = "".join(phrase.text for phrase in spoken)
    sentences: list[Sentence] = []
    for start, end in pairwise([0, *sentence_ends(text, inside_quotes=inside_quotes)]):
        pieces = [
            _piece(phrase, max(start - left, 0), min(end, right) - left)
            for phrase, (left, right) in zip(spoken, pairwise(offsets), strict=True)
            if left < end and start < right
        ]
        if bare(text[start:end]):
            sentences.append(sentence_of(pieces, spoken[0].speaker))
    return sentences


def _piece(phrase: Phrase, left: int, right: int) -> dict[str, Any]:
    """Part of a phrase. An edge inside it is timed by length, and flagged as no real edge."""
    pace = (phrase.end - phrase.start) / len(phrase.text)
    return {
        "text": phrase.text[left:right],
        "start": round(phrase.start + left * pace, 3),
        "end": round(phrase.start + right * pace, 3),
        **({"continues": True} if left else {}),
    }


def sentence_of(pieces: list[dict[str, Any]], speaker: str | None = None) -> dict[str, Any]:
    text = "".join(piece["text"] for piece in pieces)
    times = {"start": pieces[0]["start"], "end": pieces[-1]["end"]}
    return {"text": text, **times, **({"speaker": speaker} if speaker else {}), "pieces": pieces}
