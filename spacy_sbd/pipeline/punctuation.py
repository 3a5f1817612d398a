"""The `sbd_punctuation` component."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.batch import Batch
from ..doc.extensions import PUNCTUATION
from ..doc.labels import COMMA, MARKS, PERIOD, QUESTION, GetExamples, read_labelled
from ..errors import InputError, require_positive
from ..japanese.roles import Trait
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


class Punctuator(TrainedComponent[PunctuationModel]):
    """Sets `token._.sbd_punctuation` to the mark to write after the token: 。 or ？ at the end of
    a sentence, and 、 inside it. Where the text has a stop or comma already, it adds none."""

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

    def predict(self, docs: Sequence[Doc]) -> tuple[Batch, np.ndarray]:
        """The Docs' words, and (words,) the index in MARKS of the mark before each."""
        if not all(doc.has_annotation("SENT_START") or len(doc) < 2 for doc in docs):
            raise self.misplaced("sbd_svm")
        batch = Batch(docs)
        words = batch.words
        flags = np.concatenate([doc.to_array(SENT_START) for doc in docs])
        starts = np.zeros(len(words), bool)
        starts[batch.offsets.searchsorted(batch.token_offsets[flags == 1])] = True
        _add_asking(words, starts)
        starts[batch.ends] = True
        ends = (starts[1:] & (words.columns["role"][:-1] > 0)).nonzero()[0] + 1
        marks = self.trained.commas.predict(words, _COMMA_MARGIN) * COMMA
        latin = words.columns["traits"] & Trait.LATIN.value > 0
        marks[1:][latin[1:] & latin[:-1]] = 0  # the classifiers know no English
        marks[(batch.tokens < 0) | (batch.marks & ~np.uint32(_UNOBTRUSIVE) > 0)] = 0
        asked = self.trained.questions.margins(words, ends)[:, 0] > _QUESTION_MARGIN
        marks[ends] = np.where(asked, QUESTION, PERIOD)
        marks[batch.marks & (Trait.STOP | Trait.COMMA).value > 0] = 0
        return batch, marks

    def set_annotations(self, docs: Sequence[Doc], predictions: tuple[Batch, np.ndarray]) -> None:
        """Write what `predict` gave for these Docs."""
        batch, marks = predictions
        gaps = marks.nonzero()[0]
        # The mark follows the gap's closing brackets and the like, but not its white space.
        solid = batch.token_offsets[~np.concatenate([doc.to_array("IS_SPACE") > 0 for doc in docs])]
        before = solid[solid.searchsorted(batch.cuts[gaps]) - 1]
        batch.write(PUNCTUATION, before, [MARKS[mark] for mark in marks[gaps].tolist()])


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
