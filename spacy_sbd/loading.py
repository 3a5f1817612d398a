"""Pipelines that are ready to use."""

from pathlib import Path

import spacy
from spacy.lang.ja import JapaneseTokenizer
from spacy.language import Language

from .errors import InputError
from .japanese.tokenizer import MAX_CHARACTERS, Tokenizer
from .pipeline import factories  # noqa: F401  (registers them in a source checkout too)
from .pipeline.detector import Detector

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
    text of any length."""
    if not isinstance(nlp, Language):
        raise InputError(f"add_to takes a pipeline, not {nlp!r}: add_to(spacy.load(NAME)).")
    if nlp.lang != "ja":
        raise InputError(f"spacy_sbd needs a Japanese pipeline, and this one is {nlp.lang!r}.")
    if type(nlp.tokenizer) is JapaneseTokenizer:
        # Its Sudachi is kept, for the sake of any user dictionary.
        mode = nlp.tokenizer.split_mode
        nlp.tokenizer = Tokenizer(nlp.vocab, mode, nlp.tokenizer.tokenizer)
        nlp.config["nlp"]["tokenizer"] = {"@tokenizers": _TOKENIZER, "split_mode": mode}
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    for place, factory in enumerate(_COMPONENTS):
        present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
        if factory not in present:
            later = (*_COMPONENTS[place:], *_SENTENCE_SETTERS)
            nlp.add_pipe(factory, before=next((present[f] for f in present if f in later), None))
    return nlp


def detector_of(nlp: Language) -> Detector:
    """The component that sets the pipeline's sentences."""
    for _, component in reversed(nlp.pipeline):
        if isinstance(component, Detector):
            return component
    raise InputError("The pipeline has no sbd_svm or sbd_slm. Add ours with spacy_sbd.add_to(nlp).")
