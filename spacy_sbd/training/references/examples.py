"""References as spaCy Examples, and as the content of a corpus file."""

from collections.abc import Iterable

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ...doc import extensions as names
from ...doc.extensions import PIECES, doc_value
from ...doc.from_transcript import to_doc
from ...doc.labels import MARKS
from ...files import json_lines
from ...japanese.clause_patterns import LEVEL_NAMES
from ...pipeline.loading import load
from .labelled_text import LabelledText, label_text
from .reference import Reference


def make_example(nlp: Language, talk: LabelledText) -> Example:
    """The evidence goes to the predicted Doc, and the labels to the reference Doc."""
    predicted = to_doc(nlp, talk.transcript) if talk.transcript else nlp.make_doc(talk.text)
    reference, offsets = _cut_at_sentences(predicted, talk)
    labels = talk.labels[offsets]
    starts = np.where(labels["start"], 1, -1).astype(np.uint64)
    reference.from_array([SENT_START], starts)  # type: ignore[arg-type]
    clauses = labels["clause"][1:].nonzero()[0] + 1
    levels = [LEVEL_NAMES[level] for level in labels["clause"][clauses].tolist()]
    names.write_values(reference, names.CLAUSE, offsets[clauses].tolist(), levels)
    following = talk.labels["mark"][np.append(offsets, len(talk.text))[1:]]
    marks = [MARKS[mark] for mark in following[following > 0].tolist()]
    names.write_values(reference, names.PUNCTUATION, offsets[following > 0].tolist(), marks)
    reference._.set(names.TALK_ID, talk.id)
    reference._.set(names.WEIGHT, talk.weight)
    reference._.set(names.HELD_OUT, talk.held_out)
    return Example(predicted, reference)


def _cut_at_sentences(doc: Doc, talk: LabelledText) -> tuple[Doc, np.ndarray]:
    """The same tokens, but split where one spans a boundary, so that the miss is counted."""
    table = doc.to_array([IDX, ORTH, SPACY])
    offsets = table[:, 0].astype(np.int64)
    words, spaces = table[:, 1].tolist(), (table[:, 2] > 0).tolist()
    hidden = np.setdiff1d(talk.offsets("start"), offsets, assume_unique=True)
    for offset, index in zip(hidden[::-1], offsets.searchsorted(hidden)[::-1] - 1, strict=True):
        word, place = doc.vocab.strings.as_string(words[index]), offset - offsets[index]
        words[index : index + 1] = word[:place], word[place:]
        spaces.insert(index, False)
    return Doc(doc.vocab, words, spaces), np.sort(np.concatenate([offsets, hidden]))


def to_jsonl(references: Iterable[Reference]) -> bytes:
    """The content of a corpus file."""
    return json_lines(reference.to_json() for reference in references).encode()


def to_docbin(references: Iterable[Reference]) -> bytes:
    """Bare text, as `spacy evaluate` needs it, with sentences, clause levels and evidence."""
    nlp, docs = load(), DocBin(["ORTH", "SENT_START"], store_user_data=True)
    for reference in references:
        example = make_example(nlp, label_text(reference))
        example.reference._.set(PIECES, doc_value(example.predicted, PIECES))
        docs.add(nlp.get_pipe("sbd_pauses")(example.reference))
    return docs.to_bytes()
