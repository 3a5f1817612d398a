"""The `sbd_slm` component."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.batch import Batch
from ..doc.extensions import SLM_GAIN
from ..doc.labels import GetExamples, read_labelled
from ..errors import InputError, require_choice, require_positive
from ..models.gap_evidence import gain_classes
from ..models.slm.candidates import PAUSE_RULES, find_candidates
from ..models.slm.detection import SlmModel, tune_betas
from ..models.slm.kneser_ney import ORDERS
from ..models.slm.query import LanguageModel, import_kenlm
from ..models.slm.vocabulary import Spellings, Vocabulary, estimate_model
from ..models.words import LabelledWords
from .component import BUNDLED
from .detector import Detector, Reader


class SlmDetector(Detector[SlmModel]):
    """The paper's language-model detector (section 3), and a `FeatureSource` for an SVM.

    Args:
        weights: May also be the path of an ARPA or KenLM binary file.
        pause_rule: Whether a candidate needs a pause: "always", "never" or "conditional".
        beta: What each boundary adds to the natural log likelihood; None takes the tuned value.
        boundaries: When off, only `token._.sbd_slm_gain` is set, for a later `sbd_svm` to use.
    """

    factory = "sbd_slm"
    restore = staticmethod(SlmModel.from_state)
    column = "slm"
    templates = ("slm+1", "slm+1 margin+1", "slm+1 role-1")
    context = None

    def __init__(
        self,
        name: str,
        weights: str | None,
        pause_rule: str,
        beta: float | None,
        boundaries: bool,
        overwrite: bool,
        scorer: Callable | None,
        marks: str,
    ) -> None:
        import_kenlm()
        require_choice(name, PAUSE_RULES, pause_rule=pause_rule)
        super().__init__(name, weights=weights, overwrite=overwrite, scorer=scorer, marks=marks)
        self.pause_rule, self.beta, self.sets_sentences = pause_rule, beta, boundaries
        self._supplied = weights not in (None, BUNDLED) and Path(weights or "").suffix != ".npz"
        if weights and self._supplied:
            self._named = SlmModel(Vocabulary(LanguageModel(Path(weights))), {})
        # What `add_held_out_feature` needs of the training run.
        self._spellings: Spellings | None = None
        self._estimate: Callable[..., LanguageModel] | None = None

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        order: int = 3,
        min_count: int = 10,
        max_ngrams: int = 850_000,
        dev: Reader | None = None,
    ) -> None:
        """Estimate a model, unless the component has one, and tune beta for a new or supplied one.

        Args:
            order: The n of the n-gram, from 2 to 6.
            min_count: A rarer word is replaced by its role.
            max_ngrams: Pruning keeps this many, besides the unigrams.
            dev: The corpus on which each pause rule's beta is tuned.
        """
        if self._fitted is not None or (self.has_weights and not self._supplied):
            return
        require_positive(self.name, min_count=min_count, max_ngrams=max_ngrams)
        if order not in ORDERS:
            raise InputError(f"'{self.name}': order is {order}; kenlm reads orders 2 to 6.")
        if self._supplied:
            model = self.trained.vocabulary.model
            model.check()
        spellings: Spellings = {}
        tuning = read_labelled(partial(dev, nlp), self.name, spellings) if dev and nlp else []
        if not (self._supplied and self.sets_sentences):
            batches = read_labelled(get_examples, self.name, spellings)
        if not self._supplied:
            self._estimate = partial(
                estimate_model, order=order, min_count=min_count, max_ngrams=max_ngrams
            )
            model = self._estimate(batches, spellings)
        betas = tune_betas(Vocabulary(model, spellings), tuning) if tuning else {}
        self._fitted = SlmModel(Vocabulary(model), betas)
        self._spellings = None if self.sets_sentences else spellings

    def model_for(self, batch: Batch) -> SlmModel:
        """The model with this component's settings, once the words have their `token` column."""
        model, words = self.trained, batch.words
        words.columns["token"] = model.vocabulary.tokens_of(words, batch.spell_new_words)
        betas = model.betas if self.beta is None else {self.pause_rule: self.beta}
        return replace(model, betas=betas, pause_rule=self.pause_rule)

    def predict(self, docs: Sequence[Doc], **options: Any) -> Any:
        """The sentence starts or, with `boundaries` off, each candidate's gain."""
        if self.sets_sentences:
            return super().predict(docs, **options)
        batch = Batch.of(docs)
        gaps = find_candidates(batch.words, "never")
        gaps = gaps[batch.tokens[gaps] >= 0]
        gains = self.model_for(batch).gains(batch.words, gaps)
        return batch, batch.cuts[gaps], gains.round(3).tolist()

    def set_annotations(self, docs: Sequence[Doc], predictions: Any) -> None:
        """Write what `predict` gave for these Docs."""
        if self.sets_sentences:
            super().set_annotations(docs, predictions)
        else:
            batch, offsets, gains = predictions
            batch.write(SLM_GAIN, offsets, gains)

    def add_held_out_feature(self, batches: Sequence[LabelledWords]) -> None:
        """Add the `slm` column, from models that were each estimated on the other fold."""
        if self._spellings is None:
            raise InputError(
                f"An SVM can learn from '{self.name}' only if that has boundaries = false and is "
                "initialized with it, not frozen. See configs/combined.cfg."
            )
        for batch in batches:
            batch.words.columns[self.column] = np.zeros(len(batch.words), np.uint8)
        for fold in (0, 1):
            model = self.trained.vocabulary.model  # a supplied one has seen neither fold
            if self._estimate:
                model = self._estimate(batches, self._spellings, without_fold=fold)
            vocabulary = Vocabulary(model, self._spellings)
            for batch in batches:
                gaps = find_candidates(batch.words, "never")
                gaps = gaps[batch.folds[gaps] == fold]
                gains = vocabulary.gains(batch.words, gaps)
                batch.words.columns[self.column][gaps] = gain_classes(gains)
