"""The `sbd_punctuation` component."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.batch import Batch
from ..doc.constraints import protected_gaps
from ..doc.extensions import OVERRULED, PUNCTUATION
from ..doc.labels import COMMA, MARKS, PERIOD, QUESTION, GetExamples, read_labelled
from ..errors import InputError, require_positive
from ..japanese.lexicon import NUMBER
from ..japanese.phrasing import Cut, cut_kinds
from ..japanese.roles import CLOSINGS, COMMAS, PAUSING, STOPS, Role, Trait
from ..models.gap_evidence import Evidence
from ..models.storage import State
from ..models.svm.feature_sets import COMMA_FEATURES, QUESTION_FEATURES
from ..models.svm.fitting import WeightTable
from ..models.svm.tagger import Tagger, TaggerRecipe, fit_classifiers
from ..models.words import LabelledWords, WordTable
from .component import TrainedComponent

_ASKING_SPAN = 12
# Margins from which a mark is written, chosen for F on the dev split.
_COMMA_MARGIN, _QUESTION_MARGIN = -0.2, -0.1
_PAUSED_COMMA_MARGIN = -0.5
_CLOSING = re.compile(rf"(?:[{COMMAS}{STOPS}.]*[{CLOSINGS}〉》］\]…‥〜～―%％\"'’]+)+")
_NOTE = re.compile(r"(?:[（(\[［【〔][^（）()\[\]［］【】〔〕]{1,20}[）)\]］】〕]\W*)+")
# A comma may join these in a gap.
_UNOBTRUSIVE = (
    Trait.SILENT | Trait.BLANK | Trait.SPACE | Trait.LINE | Trait.OPENING | Trait.LEADING
).value | Trait.WIDE.value


@dataclass
class PunctuationModel:
    commas: Tagger
    questions: WeightTable

    def state(self) -> State:
        return {"commas": self.commas.state(), "questions": self.questions.state()}


class Punctuation(NamedTuple):
    batch: Batch
    marks: np.ndarray  # (words,) the index in MARKS of the mark to add before each word
    stray: np.ndarray  # (marks,) whether each of the text's marks is to go


class Punctuator(TrainedComponent[PunctuationModel]):
    """Sets `token._.sbd_punctuation` to the mark to write after the token: 。 or ？ at the end of a
    sentence, and 、 inside it. The text's own marks stay, except those that disagree with its
    sentences, which get `token._.sbd_overruled`.
    """

    factory = "sbd_punctuation"

    @staticmethod
    def restore(state: State) -> PunctuationModel:
        questions = WeightTable.from_state(state["questions"])
        return PunctuationModel(Tagger.from_state(state["commas"]), questions)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        cost: float = 0.02,
        max_rows: int = 1_200_000,
    ) -> None:
        """Train, unless the component has weights. `cost` is the SVM's C, and `max_rows` the
        most gaps to learn from."""
        if self.has_weights:
            return
        require_positive(self.name, cost=cost, max_rows=max_rows)
        batches = read_labelled(get_examples, self.name)
        if not any(batch.marks.any() for batch in batches):
            raise InputError(f"'{self.name}' needs a corpus that has its 、, 。 and ？.")
        commas, questions = [], []
        for batch in batches:
            _add_asking(batch.words, batch.labels)
            bare = batch.words.columns["cues"] & (Evidence.COMMA | Evidence.STOP).value == 0
            inside = bare & ~batch.labels & _in_talks_with(batch, COMMA, 50)
            ended = (batch.marks >= PERIOD) & _in_talks_with(batch, QUESTION, 3000)
            commas.append(batch.relabelled(batch.marks == COMMA, inside))
            questions.append(batch.relabelled(batch.marks == QUESTION, bare & ended))
        gaps = [batch.words.gaps for batch in batches]
        self._fitted = PunctuationModel(
            Tagger.fit(commas, TaggerRecipe(COMMA_FEATURES, 1, 19, cost, max_rows)),
            fit_classifiers(
                questions, gaps, TaggerRecipe(QUESTION_FEATURES, 1, 17, 5 * cost, max_rows)
            ),
        )

    def predict(self, docs: Sequence[Doc]) -> Punctuation:
        """The marks to add to the Docs, and those of theirs to leave out."""
        if not all(doc.has_annotation("SENT_START") or len(doc) < 2 for doc in docs):
            raise self.misplaced("sbd_svm")
        batch = Batch.of(docs)
        words = batch.words
        flags = np.concatenate([doc.to_array(SENT_START) for doc in docs])
        starts = np.zeros(len(words), bool)
        starts[batch.offsets.searchsorted(batch.token_offsets[flags == 1])] = True
        _add_asking(words, starts)
        starts[batch.ends] = True
        ends = (starts[1:] & (words.columns["role"][:-1] > 0)).nonzero()[0] + 1
        stray = _stray_marks(batch, starts)
        kept = np.zeros(len(words), np.uint32)
        np.bitwise_or.at(kept, batch.mark_words[~stray], batch.mark_traits[~stray])
        # Where a stop has gone, the speaker did pause.
        margins = np.where(batch.marks == kept, _COMMA_MARGIN, _PAUSED_COMMA_MARGIN)
        marks = self.trained.commas.predict(words, margins) * COMMA
        marks[
            (batch.tokens < 0) | (kept & ~np.uint32(_UNOBTRUSIVE) > 0) | _hold_together(words)
        ] = 0
        asked = self.trained.questions.margins(words, ends)[:, 0] > _QUESTION_MARGIN
        marks[ends] = np.where(asked, QUESTION, PERIOD)
        marks[ends[_are_notes(batch, starts, ends)]] = 0
        for gap in ((marks == COMMA) & (batch.marks & Trait.LEADING.value > 0)).nonzero()[0]:
            marks[gap] *= not _NOTE.match(*_text_from(batch, gap))
        marks[kept & PAUSING > 0] = 0
        return Punctuation(batch, marks, stray)

    def set_annotations(self, docs: Sequence[Doc], predictions: Punctuation) -> None:
        """Write what `predict` gave for these Docs."""
        batch, marks, stray = predictions
        gaps = marks.nonzero()[0]
        places = batch.offsets[gaps - 1] + batch.words.columns["length"][gaps - 1]
        # A mark follows the closing brackets and dots after its word, but not a space or ♪.
        for index in batch.marks[gaps].nonzero()[0].tolist():
            owner = int(batch.bases.searchsorted(places[index])) - 1
            base, cut = int(batch.bases[owner]), int(batch.cuts[gaps[index]])
            if closing := _CLOSING.match(batch.text_of(owner), places[index] - base, cut - base):
                places[index] = base + closing.end()
        before = batch.token_offsets[batch.token_offsets.searchsorted(places) - 1]
        batch.write(PUNCTUATION, before, [MARKS[mark] for mark in marks[gaps].tolist()])
        overruled = np.intersect1d(batch.mark_offsets[stray], batch.token_offsets)
        batch.write(OVERRULED, overruled, [True] * len(overruled))


def _stray_marks(batch: Batch, starts: np.ndarray) -> np.ndarray:
    """(marks,) stops inside a sentence, commas at its end, and all but the first of 。。 or ？。"""
    traits, gaps = batch.mark_traits, batch.mark_words
    if not len(gaps):
        return np.zeros(0, bool)
    stop, comma, asking, dot = (
        traits & trait.value > 0 for trait in (Trait.STOP, Trait.COMMA, Trait.ASKING, Trait.DOT)
    )
    before, after = (batch.words.columns["traits"][at] for at in (gaps - 1, gaps))
    quoted = asking & (after & Trait.BOUND.value > 0)  # 行く？って聞いた
    abbreviated = dot & (
        (before & Trait.LATIN.value > 0) | (batch.words.columns["word"][gaps - 1] == NUMBER)
    )
    abbreviated |= np.bincount(gaps, dot)[gaps] > 1  # an ellipsis
    closed = batch.marks[gaps] & Trait.CLOSING.value > 0
    inside = stop & ~starts[gaps] & ~quoted & ~abbreviated & ~closed
    repeated = stop & ~asking & ~dot & (np.roll(stop, 1) & (np.roll(gaps, 1) == gaps))
    repeated |= dot & ~abbreviated & ~closed & starts[gaps]  # an ASCII stop becomes 。
    repeated[0] &= bool(dot[0])
    return (inside | repeated | (comma & starts[gaps])) & ~protected_gaps(batch)[gaps]


def _hold_together(words: WordTable) -> np.ndarray:
    """(words,) whether the gap is inside a word, a set phrase, or English."""
    roles, latin = words.columns["role"], words.columns["traits"] & Trait.LATIN.value > 0
    # The で and と that open a clause are tagged as particles.
    opening = (roles[1:] == Role.DE) & (roles[:-1] == Role.INTERJECTION)
    return np.append(
        True, (cut_kinds(words.columns) >= Cut.HELPER) & ~opening | latin[1:] & latin[:-1]
    )


def _are_notes(batch: Batch, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each sentence end, whether the sentence is only a note such as （笑）."""
    notes = np.zeros(len(ends), bool)
    firsts = starts.nonzero()[0]
    firsts = firsts[firsts.searchsorted(ends) - 1]
    for index in (batch.marks[firsts] & Trait.LEADING.value).nonzero()[0].tolist():
        text, start = _text_from(batch, firsts[index])
        end = start + batch.cuts[ends[index]] - batch.cuts[firsts[index]]
        notes[index] = bool(_NOTE.fullmatch(text, start, end))
    return notes


def _text_from(batch: Batch, gap: int) -> tuple[str, int]:
    """The text of the gap's Doc, and where a sentence that starts at the gap would start in it."""
    owner = int(batch.firsts.searchsorted(gap, "right")) - 1
    return batch.text_of(owner), int(batch.cuts[gap] - batch.bases[owner])


def _add_asking(words: WordTable, starts: np.ndarray) -> None:
    """Whether the sentence before each gap has a word such as 何 or どう near its end."""
    index = np.arange(len(words))
    asking = np.maximum.accumulate(index * (words.columns["traits"] & Trait.ASKING.value > 0))
    opened = np.maximum(np.maximum.accumulate(index * starts), words.first)
    recent = (asking >= opened) & (index - asking < _ASKING_SPAN)
    words.columns["asking"] = np.roll(recent, 1).astype(np.uint8)


def _in_talks_with(batch: LabelledWords, mark: int, per_words: int) -> np.ndarray:
    """Chats leave out commas, and minutes question marks: they cannot teach those."""
    talks = batch.words.first
    return (np.bincount(talks, batch.marks == mark) * per_words >= np.bincount(talks))[talks]
