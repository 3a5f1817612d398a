"""Scores any Japanese pipeline's sentence boundaries, on a corpus or on recognised text.

A boundary is right if its character offset is exactly a reference boundary's. The start and end
of a talk do not count.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import IDX
from spacy.lang.ja import JapaneseTokenizer
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ...doc.extensions import SCORE, read_values
from ...doc.from_transcript import to_doc
from ...errors import InputError
from ...japanese.tokenizer import Tokenizer
from ...pipeline.loading import detect, has_detector
from ...pipeline.scorers import boundary_offsets
from ...transcript.characters import spoken_only
from ...transcript.transcript import Transcript
from ..corpus import Corpus
from ..references.alignment import MAX_CHARACTERS, Alignment, fold
from ..references.examples import make_example
from ..references.labelled_text import LabelledText
from ..references.reference import Reference
from .results import Evaluation, Mistake, TalkResult


def evaluate_corpus(nlp: Language, corpus: Corpus) -> Evaluation:
    """With the corpus's pauses and speakers, unless it was made with `evidence=False`."""
    return evaluate_talks(nlp, corpus.talks)


def evaluate_talks(nlp: Language, talks: Iterable[LabelledText]) -> Evaluation:
    return Evaluation(tuple(_score_talk(nlp, talk) for talk in talks))


def evaluate_recognised(
    nlp: Language, pairs: Iterable[tuple[Reference, Transcript]], *, evidence: bool = True
) -> Evaluation:
    """Score the sentences found in each transcript against its reference, by alignment.

    Without `evidence` the pipeline gets the transcript's letters and digits alone.
    """
    return Evaluation(tuple(_score_recognised(nlp, *pair, evidence) for pair in pairs))


def evaluate_punctuation(nlp: Language, talks: Iterable[LabelledText]) -> dict[str, Any]:
    """The scores of the pipeline's `sbd_punctuation`, over the talks that have marks."""
    examples = (make_example(nlp, talk) for talk in talks)
    punctuator: Any = nlp.get_pipe("sbd_punctuation")
    return punctuator.score(Example(nlp(each.predicted), each.reference) for each in examples)


def _run(nlp: Language, text: str, transcript: Transcript | None) -> Doc:
    if has_detector(nlp):
        return detect(nlp, to_doc(nlp, transcript) if transcript else nlp.make_doc(text))
    if type(nlp.tokenizer) is JapaneseTokenizer:  # which refuses a long talk
        return nlp(Tokenizer.like(nlp.tokenizer)(text))
    return nlp(text)


def _score_talk(nlp: Language, talk: LabelledText) -> TalkResult:
    doc = _run(nlp, talk.text, talk.transcript)
    facing = {offset: [offset] for offset in talk.offsets("start").tolist()}
    return _compare(talk.id, doc, np.arange(len(talk.text) + 1), facing)


def _score_recognised(
    nlp: Language, reference: Reference, transcript: Transcript, evidence: bool
) -> TalkResult:
    text = transcript.text
    if not evidence:
        text = spoken_only(text)
    written = "".join(reference.sentences)
    if max(len(written), len(text)) > MAX_CHARACTERS:
        raise InputError(
            f"{reference.id}: a talk of over {MAX_CHARACTERS:,} characters is too long to align. "
            "Split the reference and the recognised text into parts."
        )
    said, heard = fold(written), fold(text)
    alignment = Alignment(said.text, heard.text)
    ends = said.places[reference.edges[1:]]
    boundaries = np.setdiff1d(ends, [0, len(said.text)]).tolist()
    facing = {boundary: list(alignment.facing(boundary)) for boundary in boundaries}
    doc = _run(nlp, text, transcript if evidence else None)
    return replace(
        _compare(reference.id, doc, heard.places, facing),
        word_edits=alignment.word_edits(),
        character_edits=alignment.character_edits,
    )


def _compare(name: str, doc: Doc, places: np.ndarray, facing: dict[int, list[int]]) -> TalkResult:
    """`places` turns the Doc's offsets into gaps, and `facing` gives the gaps that would be right
    for each reference boundary."""
    gaps = np.setdiff1d(places[doc.to_array(IDX).astype(int)], [0, places[-1]])
    predicted = np.intersect1d(places[list(boundary_offsets(doc))], gaps).tolist()
    given = read_values(doc, SCORE)
    scores = np.zeros(places[-1] + 1)
    np.maximum.at(scores, places[list(given)], list(given.values()))

    others = np.setdiff1d(gaps, predicted)
    likeliest_first = others[np.argsort(-scores[others], kind="stable")].tolist()
    matches = _match([*predicted, *likeliest_first], facing)
    found = {matches[gap] for gap in predicted if gap in matches}
    extra = [gap for gap in predicted if gap not in matches]
    nearest_miss = {boundary: gap for gap, boundary in matches.items()}
    missed = [nearest_miss.get(true, facing[true][0]) for true in facing if true not in found]

    mistakes = [
        Mistake(kind, int(places.searchsorted(gap, "right")) - 1, scores[gap] if given else None)
        for kind, wrong in (("extra", extra), ("missed", missed))
        for gap in wrong
    ]
    return TalkResult(
        name,
        doc.text,
        PRFScore(tp=len(found), fp=len(extra), fn=len(missed)),
        sorted(mistakes, key=lambda mistake: mistake.offset),
        scores[gaps] if given else None,
        np.isin(gaps, list(matches)),
    )


def _match(gaps: list[int], facing: dict[int, list[int]]) -> dict[int, int]:
    """Give each gap in turn the first reference boundary that faces it and is still free."""
    boundaries_at = defaultdict(list)
    for boundary, places in facing.items():
        for place in places:
            boundaries_at[place].append(boundary)
    matches, free = {}, set(facing)
    for gap in filter(boundaries_at.__contains__, gaps):
        if waiting := free.intersection(boundaries_at[gap]):
            matches[gap] = min(waiting)
            free.remove(matches[gap])
    return matches
