"""The `sbd_svm` component."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ..doc.batch import minibatches
from ..doc.labels import GetExamples, read_labelled
from ..errors import InputError, require_choice, require_positive
from ..models.boundary_model import best_cutoff
from ..models.svm.cubic_chunker import MAX_CUBIC_CHARACTERS, CubicChunker
from ..models.svm.detection import SvmModel, describe
from ..models.svm.feature_sets import CONJUGATION_SETS, GROUPS, text_templates
from ..models.svm.linear_chunker import LinearChunker
from ..models.svm.word_classes import NO_CLASSES, cluster_vectors
from ..models.words import LabelledWords
from .component import FeatureSource
from .detector import Detector, Reader
from .scorers import boundary_offsets

# A small dev set can put its best threshold anywhere; a calibrated model's is in this range.
_THRESHOLDS = (0.2, 0.6)
# Speech unlike the training text scores lower, so near ties in F go to the lower threshold.
_SLACK = 0.002


class SvmDetector(Detector[SvmModel]):
    """The paper's left-to-right chunker (section 4)."""

    factory = "sbd_svm"
    restore = staticmethod(SvmModel.from_state)

    def initialize(
        self,
        get_examples: GetExamples,
        *,
        nlp: Language | None = None,
        kernel: str = "linear",
        cost: float = 0.005,
        conjugation: str = "form",
        word_classes: str | None = "ja_ginza",
        without: Sequence[str] = (),
        adapt: bool = False,
        max_rows: int = 28_000,
        network_passes: float = 0,
        dev: Reader | None = None,
    ) -> None:
        """Train on the examples, unless the component has weights.

        Args:
            kernel: "linear", or the paper's "cubic".
            cost: The SVM's C.
            conjugation: Which conjugation features to use, as in the paper's Table 4.
            word_classes: The installed pipeline whose word vectors give the network its classes.
            without: Groups of features to leave out.
            adapt: Move the model that `weights` names towards the examples.
            max_rows: The most gaps that the cubic kernel fits at once.
            network_passes: How often a network beside the linear SVM reads the corpus; 0 for none.
            dev: A corpus on which to tune the threshold, unless the component is given one.
        """
        if self._fitted is not None or (self.has_weights and not adapt):
            return
        require_positive(
            self.name, cost=cost, max_rows=max_rows, network_passes=network_passes or 1
        )
        require_choice(self.name, ("linear", "cubic"), kernel=kernel)
        require_choice(self.name, CONJUGATION_SETS, conjugation=conjugation)
        for group in without:
            require_choice(self.name, GROUPS, without=group)
        sources = self._sources(nlp)
        needs = tuple(source.column for source in sources)
        if "clause" not in needs:
            raise self.misplaced("sbd_clauses")
        if adapt:
            if kernel == "cubic":
                raise InputError(
                    f"'{self.name}': only the linear kernel can adapt a trained model."
                )
            batches = self._read(get_examples, self.trained.classes, ())
            self._fitted = next(self.trained.adapted(batches, [cost]))
            return
        chunker: LinearChunker | CubicChunker
        if kernel == "cubic":
            if needs != ("clause",) or network_passes:
                raise InputError(
                    f"'{self.name}': only the linear kernel can learn from 'sbd_slm' or a network."
                )
            classes = NO_CLASSES
            batches = self._read(lambda: _within_cubic_limit(get_examples), classes, sources)
            chunker = CubicChunker.fit(
                batches, conjugation=conjugation, cost=cost, max_rows=max_rows
            )
        else:
            classes = (
                cluster_vectors(word_classes) if word_classes and network_passes else NO_CLASSES
            )
            templates = text_templates(conjugation, tuple(without))
            extra = [spec for source in sources for spec in source.templates]
            batches = self._read(get_examples, classes, sources)
            chunker = LinearChunker.fit(
                batches, templates=templates, cost=cost, extra_context=extra, passes=network_passes
            )
        self._fitted = SvmModel(chunker, classes, needs)
        if dev and nlp and self.threshold is None:
            self._tune_threshold(list(dev(nlp)), self.predecessors(nlp, frozen_too=True))

    def _sources(self, nlp: Language | None) -> list[FeatureSource]:
        earlier = self.predecessors(nlp, frozen_too=True)
        return [component for component in earlier if isinstance(component, FeatureSource)]

    def _read(
        self, get_examples: GetExamples, classes: np.ndarray, sources: Sequence[FeatureSource]
    ) -> list[LabelledWords]:
        batches = read_labelled(get_examples, self.name)
        for batch in batches:
            describe(batch.words, classes)
        for source in sources:
            source.add_held_out_feature(batches)
        return [batch.relabelled(batch.labels, batch.free) for batch in batches]

    def read_for_adapting(self, nlp: Language, get_examples: GetExamples) -> list[LabelledWords]:
        """The examples as the trained model reads them, for its `adapted`."""
        if self.trained.needs != ("clause",):
            raise InputError(f"'{self.name}': a model that reads 'sbd_slm' cannot be adapted.")
        return self._read(get_examples, self.trained.classes, self._sources(nlp))

    def _tune_threshold(self, dev: list[Example], earlier: list) -> None:
        scores, labels, boundaries = [], [], 0
        for examples in minibatches(dev):
            docs = [example.predicted for example in examples]
            for component in earlier:
                docs = list(map(component, docs))
            if found := self.predict(docs):
                bases = zip(examples, found.batch.bases.tolist(), strict=True)
                true = [
                    base + at for each, base in bases for at in boundary_offsets(each.reference)
                ]
                inner = ~np.isin(found.batch.token_offsets, found.batch.bases)
                scores.append(found.scores[inner])
                labels.append(np.isin(found.batch.token_offsets[inner], true))
                boundaries += len(true)
        if boundaries:
            best = best_cutoff(np.concatenate(scores), np.concatenate(labels), boundaries, _SLACK)
            self.trained.threshold = float(np.clip(best, *_THRESHOLDS))


def _within_cubic_limit(get_examples: GetExamples) -> Iterator[Example]:
    characters = 0
    for example in get_examples():
        characters += len(example.text)
        if characters > MAX_CUBIC_CHARACTERS:
            raise InputError(
                f"The corpus has over {MAX_CUBIC_CHARACTERS:,} characters, too many for the cubic "
                "kernel. Train with configs/svm.cfg, whose linear SVM has no such limit."
            )
        yield example
