"""Moves a trained detector towards a user's sentences, as far as held-out parts show it helps."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from spacy.language import Language

from ..doc.labels import PERIOD
from ..errors import InputError
from ..models.boundary_model import FORCED, Boundaries
from ..models.svm.detection import SvmModel
from ..models.words import LabelledWords
from ..pipeline.loading import detector_of
from ..pipeline.svm import SvmDetector
from .corpus import Corpus

FEWEST_BOUNDARIES = 30
_PARTS = 5
_COSTS = (0.001, 0.003, 0.01, 0.03)  # the SVM's C: a higher one moves further
# The mended mistakes must outnumber the new ones by this many standard errors: about one
# chance in forty, over the four costs.
_CERTAINTY = 2.5
# Gaps that the model is sure of. In real sentences it is wrong about few of them.
_SURELY_NOT, _SURELY = 0.03, 0.9
_MOST_IMPLAUSIBLE, _MOST_UNMARKED = 0.25, 0.5


@dataclass
class Trial:
    """Boundary F over the held-out parts, and the model if it proved better."""

    boundaries: int
    before: float
    after: float
    model: SvmModel | None


def adapt(nlp: Language, paths: Sequence[Path]) -> Trial:
    """Try adapting the pipeline's detector to the sentences in these files or folders. If that
    gains, the pipeline gets the adapted model."""
    detector = detector_of(nlp)
    if not isinstance(detector, SvmDetector):
        raise InputError(
            f"'{detector.name}' cannot be adapted. Start from a pipeline with sbd_svm."
        )
    start, batches = detector.trained, []
    for path in paths:
        examples = Corpus(path, evidence=False)
        batches += (talks := detector.read_for_adapting(nlp, lambda: examples(nlp)))  # noqa: B023
        _require_sentences(path, talks, _decide(start, talks, detector.threshold))
    gaps = np.concatenate([batch.weights > 0 for batch in batches])
    labels = np.concatenate([batch.labels for batch in batches]) & gaps
    if labels.sum() < FEWEST_BOUNDARIES:
        raise InputError(
            f"Adapting needs {FEWEST_BOUNDARIES} or more sentence boundaries, and a few hundred "
            f"are better. This corpus has {labels.sum()}."
        )
    before = _decide(start, batches, detector.threshold).starts & gaps
    # Each part is a run of sentences, since neighbours share their words and their speaker.
    parts = np.minimum(labels.cumsum() * _PARTS // labels.sum(), _PARTS - 1)
    edges = np.cumsum([len(batch.words) for batch in batches])[:-1]
    afters = np.zeros((len(_COSTS), len(labels)), bool)
    for part in range(_PARTS):
        masks = zip(batches, np.split(parts != part, edges), strict=True)
        others = [batch.relabelled(batch.labels, mask) for batch, mask in masks]
        for after, model in zip(afters, start.adapted(others, _COSTS), strict=True):
            after |= _decide(model, batches, detector.threshold).starts & gaps & (parts == part)
    # A stronger setting must prove itself against the gentler one, which suits other talks better.
    best, chosen = before, None
    for after, cost in zip(afters, _COSTS, strict=True):
        if _is_better(after, best, labels):
            best, chosen = after, cost
    tried = [_f_score(after, labels) for after in (afters if chosen is None else [best])]
    trial = Trial(int(labels.sum()), _f_score(before, labels), max(tried), None)
    if chosen is not None:
        trial.model = detector.trained = next(start.adapted(batches, [chosen]))
    return trial


def _is_better(starts: np.ndarray, rival: np.ndarray, labels: np.ndarray) -> bool:
    mended = (starts == labels)[starts != rival]
    lead = 2 * mended.sum() - len(mended)
    return lead > _CERTAINTY * len(mended) ** 0.5 and _f_score(starts, labels) > _f_score(
        rival, labels
    )


def _decide(model: SvmModel, batches: list[LabelledWords], threshold: float | None) -> Boundaries:
    found = []
    for words in (batch.words for batch in batches):
        fixed = np.zeros(len(words), np.int8)
        fixed[words.first] = FORCED
        found.append(model.decode(words, model.score(words), fixed, threshold))
    return Boundaries(*map(np.concatenate, zip(*found, strict=True)))


def _f_score(starts: np.ndarray, labels: np.ndarray) -> float:
    return float(2 * (starts & labels).sum() / (starts.sum() + labels.sum()))


def _require_sentences(path: Path, batches: list[LabelledWords], found: Boundaries) -> None:
    """Lines that are a recogniser's segments, or whole paragraphs, would teach wrong ends."""
    labels, marks, weights = (
        np.concatenate([getattr(batch, name) for batch in batches])
        for name in ("labels", "marks", "weights")
    )
    advice = "Punctuate it with 。, or correct it on the review page (--to html)."
    implausible = labels & (marks < PERIOD) & (found.probabilities < _SURELY_NOT)
    if implausible.sum() > _MOST_IMPLAUSIBLE * labels.sum():
        raise InputError(
            f"{path}: its line ends are not sentence ends: {implausible.sum():,} of "
            f"{labels.sum():,} fall in mid-sentence. {advice}"
        )
    sure = (found.probabilities > _SURELY) & (weights > 0)
    if (sure & ~labels).sum() > _MOST_UNMARKED * sure.sum():
        raise InputError(
            f"{path}: most of its sentence ends have no mark or line end: "
            f"{(sure & ~labels).sum():,} of {sure.sum():,} clear ones. {advice}"
        )
