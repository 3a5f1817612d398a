"""Training examples as labelled arrays."""

from collections.abc import Callable, Iterable
from zlib import crc32

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..errors import InputError
from ..japanese.clause_patterns import label_clauses
from ..models.boundary_model import FREE
from ..models.gap_evidence import Evidence
from ..models.words import LabelledWords
from .batch import Batch, minibatches
from .constraints import fixed_by_marks
from .evidence import add_evidence, read_clauses
from .extensions import HELD_OUT, PUNCTUATION, TALK_ID, WEIGHT, doc_value

GetExamples = Callable[[], Iterable[Example]]

MARKS = ("", "、", "。", "？")
COMMA, PERIOD, QUESTION = map(MARKS.index, "、。？")

# With fewer talks than this, folds are runs of sentences instead of whole talks.
_FEW_TALKS, _RUN = 8, 5
# Unless the corpus says which to hold out, one in so many talks is, or runs if talks are few.
_HELD_OUT_EVERY, _MANY_TALKS = 8, 80


def read_labelled(
    get_examples: GetExamples, name: str, spellings: dict[int, str] | None = None
) -> list[LabelledWords]:
    """The examples in batches, with evidence from each predicted Doc and labels from its reference.

    `name` is the component's, for messages. `spellings`, if given, gains every word's.
    """
    batches: list[LabelledWords] = []
    talks: set[int] = set()
    progress = tqdm(get_examples(), f"{name}: reading", unit=" talks", delay=10, mininterval=2)
    for examples in minibatches(progress):
        references = [example.reference for example in examples]
        batch = Batch([example.predicted for example in examples])
        keys = [crc32((doc_value(doc, TALK_ID) or doc.text).encode()) for doc in references]
        talks.update(keys)
        batches.append(_label(batch, references, keys))
        if spellings is not None:
            spellings.update(batch.spell_new_words(spellings))
    if not any(labelled.labels[labelled.free].any() for labelled in batches):
        raise InputError(
            f"'{name}' was given no sentence boundaries to learn from. Training needs talks of "
            "several sentences, read by spacy_sbd.Corpus.v1, which takes their marks away."
        )
    if len(talks) < _FEW_TALKS:
        for labelled in batches:
            labelled.folds = (labelled.labels.cumsum() // _RUN % 2).astype(np.uint8)
    if not any(labelled.held_out.any() for labelled in batches):
        for labelled in batches:
            runs = (
                labelled.labels.cumsum() // _RUN
                if len(talks) < _MANY_TALKS
                else labelled.words.first
            )
            labelled.held_out = runs * 0x9E3779B1 % 1009 % _HELD_OUT_EVERY == 1
    return batches


def _label(batch: Batch, references: list[Doc], keys: list[int]) -> LabelledWords:
    words = batch.words
    add_evidence(batch)
    is_gap = np.zeros(len(words), bool)
    is_gap[words.gaps] = True
    starts = np.zeros(len(words), bool)
    for doc, reference, base in zip(batch.docs, references, batch.bases, strict=True):
        if len(doc) and doc[-1].idx + len(doc[-1]) != reference[-1].idx + len(reference[-1]):
            raise InputError(f"An example's two Docs differ in their text: {doc[:10].text}…")
        flags = reference.to_array([IDX, SENT_START]).astype(np.int64).reshape(-1, 2)
        starts[batch.words_at(flags[flags[:, 1] == 1, 0] + base)] = True
    starts[0] = False
    clauses = read_clauses(batch, references)
    if not clauses.any():
        commas = words.columns["cues"] & Evidence.COMMA.value > 0
        clauses = label_clauses(words.columns["role"], words.columns["traits"], commas, starts)
    marks = np.zeros(len(words), np.uint8)
    offsets, written = batch.read(PUNCTUATION, references)
    marks[batch.offsets.searchsorted(offsets, "right")] = [MARKS.index(mark) for mark in written]
    owners = batch.firsts.searchsorted(np.arange(len(words)), "right") - 1
    weights = np.array([doc_value(doc, WEIGHT) for doc in references], np.float32)[owners] * is_gap
    folds = (np.array(keys) >> 8 & 1).astype(np.uint8)[owners]
    free = is_gap & (fixed_by_marks(batch, model_judges=True) == FREE)
    held_out = np.array([doc_value(doc, HELD_OUT) for doc in references])[owners]
    return LabelledWords(words, starts, weights, folds, clauses * is_gap, marks, free, held_out)
