"""A source's text or timed phrases as tidy sentences."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_sbd.training.references.punctuated_text import sentence_ends
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.transcript.characters import spoken_only
from spacy_sbd.transcript.transcript import Break, Transcript

# Real talk is taken after this many sentences, which are mostly a jingle or set greetings.
OPENING = 5


class Phrase(NamedTuple):
    text: str
    start: float  # seconds
    end: float
    speaker: str | None = None


def tidy(text: str) -> str:
    """Drop white space, except one space between Latin words."""
    text = " ".join(text.split())
    return re.sub(r"(?<![!-~]) | (?![!-~])", "", text) if " " in text else text


def cut(text: str) -> list[str]:
    spans = pairwise([0, *sentence_ends(text)])
    return [s for start, end in spans if spoken_only(s := tidy(text[start:end]))]


def timed_reference(
    name: str, passages: Iterable[Iterable[Phrase]], *, inside_quotes: bool = True
) -> Reference:
    """A talk that is cut at its marks, and at the end of each passage."""
    phrases: list[Phrase] = []
    sentences: list[str] = []
    for passage in passages:
        if spoken := [phrase for phrase in passage if spoken_only(phrase.text)]:
            text = "".join(phrase.text for phrase in spoken)
            ends = sentence_ends(text, inside_quotes=inside_quotes)
            sentences += (text[start:end] for start, end in pairwise([0, *ends]))
            phrases += spoken
    return Reference(name, sentences, transcript=transcript_of(phrases))


def transcript_of(phrases: Sequence[Phrase]) -> Transcript:
    """The phrases as segments, timed to the millisecond."""
    return Transcript.from_pieces(
        [phrase.text for phrase in phrases],
        [round(phrase.start, 3) for phrase in phrases],
        [round(phrase.end, 3) for phrase in phrases],
        breaks=Break.SEGMENT,
        speakers=[phrase.speaker for phrase in phrases],
        timing="segments",
    )
