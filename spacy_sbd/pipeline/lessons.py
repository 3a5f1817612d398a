"""Training examples as labelled arrays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..errors import InputError
from ..japanese.clauses import LEVEL_NAMES, label_clauses
from ..models.cues import Cue
from ..models.decoding import FREE
from ..models.features import Words
from ..models.samples import Sample
from .batch import Batch
from .component import minibatches
from .evidence import add_cues, add_register
from .extensions import CLAUSE, PUNCTUATION, TALK_ID, WEIGHT, doc_value
from .marks import fixed_by_marks

GetExamples = Callable[[], Iterable[Example]]

MARKS = ("", "、", "。", "？")
COMMA, PERIOD, QUESTION = map(MARKS.index, "、。？")

# With fewer talks than this, folds are runs of sentences instead of whole talks.
_FEW_TALKS, _RUN = 8, 5


@dataclass
class Lesson:
    """A batch of examples. Each array has a value per word, about the gap before it."""

    words: Words
    starts: np.ndarray
    clauses: np.ndarray  # a `Level`
    marks: np.ndarray  # an index into MARKS
    free: np.ndarray  # not settled by the marks that the text still has
    weights: np.ndarray
    folds: np.ndarray

    def sample(self, labels: np.ndarray, taught: np.ndarray | bool = True) -> Sample:
        return Sample(self.words, labels, self.weights * taught, self.folds)


def read_lessons(get_examples: GetExamples, name: str) -> list[Lesson]:
    """Evidence comes from each example's predicted Doc, and labels from its reference."""
    lessons: list[Lesson] = []
    talks: set[int] = set()
    progress = tqdm(get_examples(), f"{name}: reading", unit=" talks", delay=10, mininterval=2)
    for examples in minibatches(progress):
        references = [example.reference for example in examples]
        batch = Batch([example.predicted for example in examples])
        keys = [crc32((doc_value(doc, TALK_ID) or doc.text).encode()) for doc in references]
        talks.update(keys)
        lessons.append(_lesson(batch, references, keys))
    if not any(lesson.starts[lesson.free].any() for lesson in lessons):
        raise InputError(
            f"'{name}' was given no sentence boundaries to learn from. Training needs talks of "
            "several sentences, read by spacy_sbd.Corpus.v1, which takes their marks away. "
            "Bundled weights need no nlp.initialize()."
        )
    if len(talks) < _FEW_TALKS:
        for lesson in lessons:
            lesson.folds = (lesson.starts.cumsum() // _RUN % 2).astype(np.uint8)
    return lessons


def _lesson(batch: Batch, references: list[Doc], keys: list[int]) -> Lesson:
    words = batch.words
    add_register(words)
    add_cues(batch)
    is_gap = np.zeros(len(words), bool)
    is_gap[words.gaps] = True
    starts = np.zeros(len(words), bool)
    for doc, reference, base in zip(batch.docs, references, batch.bases, strict=True):
        if len(doc) and doc[-1].idx + len(doc[-1]) != reference[-1].idx + len(reference[-1]):
            raise InputError(f"An example's two Docs differ in their text: {doc[:10].text}…")
        flags = reference.to_array([IDX, SENT_START]).astype(np.int64).reshape(-1, 2)
        starts[batch.words_at(flags[flags[:, 1] == 1, 0] + base)] = True
    starts[0] = False
    clauses = np.zeros(len(words), np.uint8)
    offsets, levels = batch.read(CLAUSE, references)
    clauses[batch.words_at(offsets)] = [LEVEL_NAMES.index(level) for level in levels]
    if not levels:
        commas = words.columns["cues"] & Cue.COMMA.value > 0
        clauses = label_clauses(words.columns["role"], words.columns["traits"], commas, starts)
    marks = np.zeros(len(words), np.uint8)
    offsets, written = batch.read(PUNCTUATION, references)
    marks[batch.offsets.searchsorted(offsets, "right")] = [MARKS.index(mark) for mark in written]
    owners = batch.firsts.searchsorted(np.arange(len(words)), "right") - 1
    weights = np.array([doc_value(doc, WEIGHT) for doc in references], np.float32)[owners] * is_gap
    folds = (np.array(keys) >> 8 & 1).astype(np.uint8)[owners]
    free = is_gap & (fixed_by_marks(batch) == FREE)
    return Lesson(words, starts, clauses * is_gap, marks, free, weights, folds)
