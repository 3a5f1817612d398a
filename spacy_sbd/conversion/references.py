"""Evaluation from files: each reference file is a set of talks with figures of its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from ..errors import InputError
from ..loading import detector_of, load
from ..pipeline.settings import require_probability
from ..training.evaluation import evaluate_punctuation, evaluate_recognised, evaluate_talks
from ..training.results import Evaluation
from ..training.scripts import Script
from ..training.talks import make_talk
from .pairing import find_recognised
from .sources import find_files, read_references

Sets = dict[Path, list[Script]]


def load_pipeline(model: str | None, threshold: float | None) -> Language:
    nlp = load(model)
    if nlp.lang != "ja":
        raise InputError(f"{model}: is a pipeline for {nlp.lang!r}. Give a Japanese one.")
    if threshold is not None:
        require_probability("evaluate", threshold=threshold)
        detector = detector_of(nlp)
        if not hasattr(detector, "threshold"):
            raise InputError(f"'{detector.name}' has no threshold. Drop --threshold.")
        detector.threshold = threshold
    return nlp


def read_sets(paths: Sequence[Path], *, text_only: bool = False) -> Sets:
    sets = {}
    for file in find_files(paths):
        scripts = [script for script in read_references(file) if script.sentences]
        if not scripts:
            raise InputError(f"{file}: there is no sentence in it. Give a reference with text.")
        sets[file] = [replace(own, transcript=None) for own in scripts] if text_only else scripts
    if all(len(script.sentences) < 2 for scripts in sets.values() for script in scripts):
        raise InputError(
            f"{paths[0]}: the reference has no sentence boundary to find. A talk needs two or "
            "more sentences: ended by 。？！, one to a line, or listed in JSON Lines."
        )
    return sets


def evaluate_references(
    nlp: Language, sets: Sets, recognised: Path | None = None, *, evidence: bool = True
) -> dict[Path, Evaluation]:
    """Score each set's own text or, with `recognised`, what a recogniser made of it."""
    ids = [script.id for scripts in sets.values() for script in scripts]
    heard = find_recognised(ids, recognised, sets) if recognised else {}
    found = {}
    for path, scripts in sets.items():
        talks = tqdm(scripts, path.name, unit=" talks", disable=None, leave=False, delay=1)
        if recognised:
            pairs = ((script, heard[script.id]) for script in talks)
            found[path] = evaluate_recognised(nlp, pairs, evidence=evidence)
        else:
            found[path] = evaluate_talks(nlp, map(make_talk, talks))
    return found


def score_marks(nlp: Language, path: Path, scripts: list[Script]) -> dict[str, Any]:
    """P, R and F by mark. A pipeline without `sbd_punctuation` gets the bundled one."""
    if "sbd_punctuation" not in nlp.pipe_names:
        nlp.add_pipe("sbd_punctuation")
    scores = evaluate_punctuation(nlp, map(make_talk, scripts))["punctuation_per_type"]
    if not scores:
        raise InputError(f"{path}: has no 、。？ to score. Drop --punctuation.")
    return scores
