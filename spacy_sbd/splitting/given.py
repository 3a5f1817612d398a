"""Sentences that a file has settled. No model, backchannel rule or speaker move applies."""

from bisect import bisect_right
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.extensions import SCORE, SPEAKER, write_values
from ..doc.from_transcript import to_doc
from ..errors import warn
from ..pipeline.loading import detector_of
from ..transcript.transcript import Transcript
from .options import Settings
from .sentence import Sentence, Tokens


def given_doc(nlp: Language, transcript: Transcript, settings: Settings) -> Doc:
    """A Doc with the transcript's sentences, and the times and clauses that writers need."""
    if settings.threshold is not None or settings.strong_clauses or settings.nlp or settings.marks:
        warn(
            f"{transcript.source or 'The input'}: its lines are sentences already, and no model or "
            "option changes them. To split it afresh, pass --from whisper."
        )
    doc = to_doc(nlp, transcript)
    for component in detector_of(nlp).predecessors(nlp):
        doc = component(doc)
    given, offsets = transcript.sentences, Tokens.of(doc).starts
    edges = transcript.sentence_edges[:-1]
    scores = {each.offset + at: score for each in given for at, score in each.doubts}
    scores.update(zip(edges, [1.0, *(sentence.score for sentence in given)], strict=False))
    write_values(doc, SCORE, scores, scores.values())
    if transcript.has_speakers:
        pieces = transcript.offsets.searchsorted(offsets, "right") - 1
        write_values(doc, SPEAKER, offsets.tolist(), (transcript.speakers[i] for i in pieces))
    return doc


def with_given_times(sentences: list[Sentence], transcript: Transcript) -> list[Sentence]:
    """The Doc's sentences with the file's times, at each edge that has lost no filler."""
    edges = transcript.sentence_edges
    found = []
    for sentence in sentences:
        index = bisect_right(edges, sentence.start_char) - 1
        given = transcript.sentences[index]
        if given.start is not None and sentence.start_char == given.offset:
            sentence = replace(sentence, start=given.start, start_estimated=given.start_estimated)
        rest = transcript.text[sentence.end_char : edges[index + 1]]
        if given.end is not None and not rest.strip():
            sentence = replace(sentence, end=given.end, end_estimated=given.end_estimated)
        if sentence.start is not None and sentence.end is not None:
            sentence = replace(sentence, end=max(sentence.start, sentence.end))
        found.append(sentence)
    return found
