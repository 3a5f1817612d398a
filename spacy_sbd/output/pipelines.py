"""Runs a pipeline with one call's settings, and keeps the pipelines that calls share."""

import copy
import gc
import threading
from dataclasses import dataclass
from os import PathLike, fspath

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..loading import detector_of, load
from ..pipeline.detector import Detector
from ..pipeline.punctuation import Punctuator
from ..pipeline.settings import require_probability

Pipeline = Language | str | PathLike[str] | None

# A vocabulary never forgets a word, so a shared pipeline is replaced once it has this many.
MAX_STRINGS = 300_000

_shared: dict[str | None, Language] = {}
_lock = threading.RLock()


def pipeline_for(nlp: Pipeline) -> Language:
    """The caller's own pipeline, or the shared one for a path or for None."""
    if isinstance(nlp, Language):
        return nlp
    path = None if nlp is None else fspath(nlp)
    with _lock:
        if path in _shared and len(_shared[path].vocab.strings) > MAX_STRINGS:
            del _shared[path]
            gc.collect()  # a pipeline and its components refer to each other
        if path not in _shared:
            _shared[path] = load(path)
        return _shared[path]


@dataclass(frozen=True)
class Settings:
    """How to split: the options that `split`, `Stream` and the writers have in common."""

    nlp: Pipeline = None
    threshold: float | None = None
    strong_clauses: bool = False
    punctuate: bool = False
    drop_fillers: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None:
            require_probability("split", threshold=self.threshold)


def detect(doc: Doc, detector: Detector) -> Doc:
    """Run the components before `detector`, and then it. A parser is left out."""
    for component in detector.predecessors():
        doc = component(doc)
    return detector(doc)


def detector_for(nlp: Language, settings: Settings) -> Detector:
    """The pipeline's detector or, since threads may share that, a copy with the settings."""
    detector = detector_of(nlp)
    changes: dict[str, object] = {"strong_clauses": True} if settings.strong_clauses else {}
    if settings.threshold is not None:
        changes["threshold"] = settings.threshold
    if not changes:
        return detector
    for name in changes:
        if not hasattr(detector, name):
            raise InputError(f"'{detector.name}' has no setting {name}. Leave it out.")
    detector.trained  # noqa: B018  (read now, so that the copy shares the weights)
    adjusted = copy.copy(detector)
    vars(adjusted).update(vars(detector), **changes, predecessors=detector.predecessors)
    return adjusted


def punctuator_for(nlp: Language) -> Punctuator:
    """The pipeline's own, or the bundled one."""
    for _, component in nlp.components:
        if isinstance(component, Punctuator):
            return component
    with _lock:
        bundled = pipeline_for(None)
        if Punctuator.factory not in bundled.component_names:
            bundled.add_pipe(Punctuator.factory)
        return bundled.get_pipe(Punctuator.factory)  # type: ignore[return-value]
