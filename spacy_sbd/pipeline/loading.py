"""Pipelines that are ready to use, and the ones that calls share."""

import gc
import threading
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeGuard

import spacy
from spacy.lang.ja import JapaneseTokenizer
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..japanese.tokenizer import MAX_CHARACTERS, Tokenizer
from . import factories  # noqa: F401
from .detector import Detector
from .punctuation import Punctuator

_TOKENIZER = "spacy_sbd.Tokenizer.v1"
_COMPONENTS = ("sbd_pauses", "sbd_clauses", "sbd_svm")
# Sentences must be set before these run.
_SENTENCE_SETTERS = ("parser", "beam_parser", "senter", "sentencizer")


def load(path: str | Path | None = None) -> Language:
    """The bundled pipeline, or the one in a folder that `spacy train` wrote or in a package."""
    if path is None:
        nlp = spacy.blank("ja", config={"nlp": {"tokenizer": {"@tokenizers": _TOKENIZER}}})
        return add_to(nlp)
    if (Path(path) / "model-best").is_dir():
        path = Path(path) / "model-best"
    if not (Path(path) / "config.cfg").is_file() and not spacy.util.is_package(str(path)):
        raise InputError(f"{path}: not a trained pipeline. Give the folder that spacy train wrote.")
    try:
        return spacy.load(path)
    except InputError:
        raise
    except Exception as error:  # spaCy's readers each have their own for a damaged file
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{path}: the pipeline is truncated or damaged: {cause}") from error


def add_to(nlp: Language) -> Language:
    """Add the bundled components to a Japanese pipeline, ahead of its parser, and let it take
    text of any length. A pipeline that has a detector gets no second one.
    """
    if not isinstance(nlp, Language):
        raise InputError(f"add_to takes a pipeline, not {nlp!r}: add_to(spacy.load(NAME)).")
    if nlp.lang != "ja":
        raise InputError(f"spacy_sbd needs a Japanese pipeline, and this one is {nlp.lang!r}.")
    if type(nlp.tokenizer) is JapaneseTokenizer:
        mode = nlp.tokenizer.split_mode
        nlp.tokenizer = Tokenizer.like(nlp.tokenizer)
        nlp.config["nlp"]["tokenizer"] = {"@tokenizers": _TOKENIZER, "split_mode": mode}
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    if any(_is_detector(c) and c.factory != "sbd_svm" for _, c in nlp.components):
        return nlp
    for place, factory in enumerate(_COMPONENTS):
        present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
        if factory not in present:
            later = (*_COMPONENTS[place:], *_SENTENCE_SETTERS)
            nlp.add_pipe(factory, before=next((present[f] for f in present if f in later), None))
    return nlp


def _is_detector(component: object) -> TypeGuard[Detector]:
    return isinstance(component, Detector) and component.sets_sentences


def has_detector(nlp: Language) -> bool:
    return any(_is_detector(component) for _, component in nlp.pipeline)


def detect(nlp: Language, doc: Doc, **options: Any) -> Doc:
    """Run `nlp` as far as its detector, whose `predict` takes the options. A parser is left out."""
    detector = detector_of(nlp)
    for component in detector.predecessors(nlp):
        doc = component(doc)
    detector.set_annotations([doc], detector.predict([doc], **options))
    return doc


def detector_of(nlp: Language) -> Detector:
    """The component that sets the pipeline's sentences."""
    for _, component in reversed(nlp.pipeline):
        if _is_detector(component):
            return component
    raise InputError("The pipeline has no sbd_svm or sbd_slm. Add ours with spacy_sbd.add_to(nlp).")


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
            gc.collect()  # a pipeline refers to itself
        if path not in _shared:
            _shared[path] = load(path)
        return _shared[path]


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
