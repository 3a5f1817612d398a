"""The one call that most programs need."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..pipeline.loading import Pipeline
from ..readers.objects import as_transcript
from ..transcript.plain_text import trace_text
from ..transcript.transcript import Transcript
from .options import Settings
from .result import split_transcript
from .sentence import Sentence

Speech = str | Transcript | Mapping[str, Any] | Iterable[Any]


def split(
    speech: Speech,
    *,
    nlp: Pipeline = None,
    threshold: float | None = None,
    strong_clauses: bool = False,
    punctuate: bool = False,
    drop_fillers: bool = False,
    marks: str | None = None,
) -> list[Sentence]:
    """The sentences of a text, a Transcript, a Whisper result, or timed words or segments.

    Args:
        nlp: A pipeline, or the folder of one, in place of the bundled one. It is not changed.
        threshold: The probability from which a gap is a boundary; lower gives more sentences.
        strong_clauses: Also cut after strong clauses, such as those that end in けど or が.
        punctuate: Write 。, ？ and 、 where the text has none, and leave out its overruled marks.
        drop_fillers: Leave out えー, あのー and the like.
        marks: "trust" or "ignore" the text's stops, which are otherwise judged against its words.
    """
    settings = Settings(nlp, threshold, strong_clauses, punctuate, drop_fillers, marks)
    transcript, places = (
        trace_text(speech) if isinstance(speech, str) else (as_transcript(speech), None)
    )
    found = split_transcript(transcript, settings).sentences
    if places is None:
        return found
    return [
        replace(s, start_char=int(places[s.start_char]), end_char=int(places[s.end_char - 1]) + 1)
        for s in found
    ]
