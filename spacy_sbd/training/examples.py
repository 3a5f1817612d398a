"""Makes a spaCy Example of a Talk. Evidence goes to the predicted Doc, labels to the reference."""

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..japanese.clauses import LEVEL_NAMES
from ..pipeline import extensions as names
from ..pipeline.documents import to_doc
from ..pipeline.lessons import MARKS
from .talks import CLAUSE, MARK, START, Talk


def make_example(nlp: Language, talk: Talk) -> Example:
    predicted = to_doc(nlp, talk.transcript) if talk.transcript else nlp.make_doc(talk.text)
    reference, offsets = _cut_at_sentences(predicted, talk)
    labels = talk.labels[offsets]
    starts = np.where(labels[:, START], 1, -1).astype(np.uint64)
    reference.from_array([SENT_START], starts)  # type: ignore[arg-type]
    clauses = labels[1:, CLAUSE].nonzero()[0] + 1
    levels = [LEVEL_NAMES[level] for level in labels[clauses, CLAUSE].tolist()]
    names.write_values(reference, names.CLAUSE, offsets[clauses].tolist(), levels)
    following = talk.labels[np.append(offsets, len(talk.text))[1:], MARK]
    marks = [MARKS[mark] for mark in following[following > 0].tolist()]
    names.write_values(reference, names.PUNCTUATION, offsets[following > 0].tolist(), marks)
    reference._.set(names.TALK_ID, talk.id)
    reference._.set(names.WEIGHT, talk.weight)
    return Example(predicted, reference)


def _cut_at_sentences(doc: Doc, talk: Talk) -> tuple[Doc, np.ndarray]:
    """The same tokens, but split where one spans a boundary, so that the miss is counted."""
    table = doc.to_array([IDX, ORTH, SPACY])
    offsets = table[:, 0].astype(np.int64)
    words, spaces = table[:, 1].tolist(), (table[:, 2] > 0).tolist()
    hidden = np.setdiff1d(talk.offsets(START), offsets, assume_unique=True)
    for offset, index in zip(hidden[::-1], offsets.searchsorted(hidden)[::-1] - 1, strict=True):
        word, place = doc.vocab.strings.as_string(words[index]), offset - offsets[index]
        words[index : index + 1] = word[:place], word[place:]
        spaces.insert(index, False)
    return Doc(doc.vocab, words, spaces), np.sort(np.concatenate([offsets, hidden]))
