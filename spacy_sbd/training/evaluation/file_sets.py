"""Evaluation from files: a set of talks for each reference, and the recogniser's file for each."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from ...errors import InputError, require_probability
from ...pipeline.loading import detector_of, load
from ...readers.dispatch import read, read_all
from ...transcript.transcript import Transcript
from ..references.dispatch import find_files, read_references
from ..references.labelled_text import label_text
from ..references.reference import Reference
from .compare import evaluate_punctuation, evaluate_recognised, evaluate_talks
from .results import Evaluation

_PREFERRED = ".whisper.json"


def find_recognised(
    ids: Sequence[str], path: Path, references: Collection[Path]
) -> dict[str, Transcript]:
    """A folder's files pair by name, as `ID.whisper.json` or `ID.srt`, and a file's recordings by
    their ids. One talk and one recording pair whatever they are called."""
    if len(set(ids)) < len(ids):
        twice = next(name for name in ids if ids.count(name) > 1)
        raise InputError(f"Two reference talks have the id {twice!r}. Give each its own.")
    if path.is_dir():
        files = _files_by_id(path, set(ids), {reference.resolve() for reference in references})
        return {name: read(_file_of(name, files, path)) for name in ids}
    transcripts = read_all(path)
    if len(ids) == len(transcripts) == 1:
        return {ids[0]: transcripts[0]}
    recordings = {transcript.recording: transcript for transcript in transcripts}
    for name in ids:
        if name not in recordings:
            raise InputError(
                f"{path}: has no recording {name!r}. For several reference talks give a folder "
                f"with a file for each, such as {name}{_PREFERRED}."
            )
    return {name: recordings[name] for name in ids}


def _files_by_id(folder: Path, ids: set[str], references: set[Path]) -> dict[str, list[Path]]:
    """Each file under every start of its path that a dot follows, down to the longest id."""
    files = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.resolve() not in references:
            parts = file.relative_to(folder).as_posix().split(".")
            for count in range(len(parts) - 1, 0, -1):
                files[name := ".".join(parts[:count])].append(file)
                if name in ids:
                    break
    return files


def _file_of(name: str, files: dict[str, list[Path]], folder: Path) -> Path:
    # The reference talk.spoken.json has the id talk.spoken.
    found = files.get(name) or files.get(name.rpartition(".")[0] or name, [])
    found = [file for file in found if file.name.lower().endswith(_PREFERRED)] or found
    if not found:
        raise InputError(f"{folder}: has no file for the talk {name!r}. Add {name}{_PREFERRED}.")
    if len(found) > 1:
        names = " and ".join(file.name for file in found[:2])
        raise InputError(f"{folder}: both {names} could be the talk {name!r}. Keep one there.")
    return found[0]


Sets = dict[Path, list[Reference]]


def load_pipeline(model: str | None, threshold: float | None) -> Language:
    nlp = load(model)
    if nlp.lang != "ja":
        raise InputError(f"{model}: is a pipeline for {nlp.lang!r}. Give a Japanese one.")
    if threshold is not None:
        require_probability("evaluate", threshold=threshold)
        detector_of(nlp).threshold = threshold
    return nlp


def read_sets(paths: Sequence[Path], *, text_only: bool = False) -> Sets:
    sets = {}
    for file in find_files(paths):
        talks = [talk for talk in read_references(file) if talk.sentences]
        if not talks:
            raise InputError(f"{file}: there is no sentence in it. Give a reference with text.")
        sets[file] = [replace(talk, transcript=None) for talk in talks] if text_only else talks
    if all(len(talk.sentences) < 2 for talks in sets.values() for talk in talks):
        raise InputError(
            f"{paths[0]}: the reference has no sentence boundary to find. A talk needs two or "
            "more sentences: ended by 。？！, one to a line, or listed in JSON Lines."
        )
    return sets


def evaluate_references(
    nlp: Language, sets: Sets, recognised: Path | None = None, *, evidence: bool = True
) -> dict[Path, Evaluation]:
    """Score each set's own text or, with `recognised`, what a recogniser made of it."""
    ids = [reference.id for references in sets.values() for reference in references]
    heard = find_recognised(ids, recognised, sets) if recognised else {}
    found = {}
    for path, references in sets.items():
        talks = tqdm(references, path.name, unit=" talks", disable=None, leave=False, delay=1)
        if recognised:
            pairs = ((reference, heard[reference.id]) for reference in talks)
            found[path] = evaluate_recognised(nlp, pairs, evidence=evidence)
        else:
            found[path] = evaluate_talks(nlp, map(label_text, talks))
    return found


def score_marks(nlp: Language, path: Path, references: list[Reference]) -> dict[str, Any]:
    """P, R and F by mark. A pipeline without `sbd_punctuation` gets the bundled one."""
    if "sbd_punctuation" not in nlp.pipe_names:
        nlp.add_pipe("sbd_punctuation")
    scores = evaluate_punctuation(nlp, map(label_text, references))["punctuation_per_type"]
    if not scores:
        raise InputError(f"{path}: has no 、。？ to score. Drop --punctuation.")
    return scores
