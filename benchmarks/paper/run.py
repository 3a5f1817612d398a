"""Trains every system of the paper, and the linear and combined ones, and prints its tables."""

import hashlib
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import load_config
from thinc.api import Config
from typer import Option

from benchmarks.paper.conditions import Condition, read_conditions, read_talks
from benchmarks.paper.tables import COMBINED, FEATURE_SETS, LINEAR, PAUSE_RULES, Results, tables
from spacy_sbd.errors import InputError
from spacy_sbd.files import write_atomically
from spacy_sbd.models.boundary_model import best_cutoff
from spacy_sbd.pipeline.loading import detector_of
from spacy_sbd.pipeline.slm import SlmDetector
from spacy_sbd.training.evaluation.report import figures_of

_CONFIGS = Path(__file__).parents[2] / "configs"
_CONJUGATION = "initialize.components.sbd_svm.conjugation"

# Each system's config and overrides, and its columns in the tables with the settings for each.
SYSTEMS: dict[str, tuple[str, dict[str, Any], dict[str, dict[str, Any]]]] = {
    "slm": ("slm", {}, {title: {"pause_rule": rule} for rule, title in PAUSE_RULES.items()}),
    **{
        f"cubic_{name}": ("svm_paper", {_CONJUGATION: name}, {title: {}})
        for name, title in FEATURE_SETS.items()
    },
    "linear": ("svm", {}, {LINEAR: {}}),
    "combined": ("combined", {}, {COMBINED: {}}),
}


def tune(nlp: Language, dev: Condition) -> None:
    """Set beta or the threshold to the value with the highest F on `dev`."""
    detector = detector_of(nlp)
    if isinstance(detector, SlmDetector):
        # Training has tuned each rule's beta, and without pauses every rule is "never".
        detector.beta = None if dev.timed else detector.trained.betas.get("never")
        return
    found = dev.evaluate(nlp)
    detector.threshold = best_cutoff(
        *found.scored_gaps(), found.boundaries.tp + found.boundaries.fn
    )


def run_system(
    config: Config, columns: dict[str, dict[str, Any]], dev: Path, conditions: Sequence[Condition]
) -> dict[str, Any]:
    started = time.process_time()
    nlp = init_nlp(config)
    seconds = time.process_time() - started
    talks = read_talks(dev)
    results: Results = {column: {c.name: {} for c in conditions} for column in columns}
    for timed in {condition.timed for condition in conditions}:
        tune(
            nlp, Condition("dev", talks if timed else [replace(s, transcript=None) for s in talks])
        )
        for column, settings in columns.items():
            vars(detector_of(nlp)).update(settings)
            for condition in conditions:
                if condition.timed == timed:
                    figures = figures_of(condition.name, condition.evaluate(nlp))
                    results[column][condition.name] = figures
    return {"training_seconds": round(seconds), "results": results}


def _digest(text: str, paths: Sequence[Path]) -> str:
    digest = hashlib.sha256(text.encode())
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.hexdigest()


def main(
    train: Annotated[Path, Option(exists=True)],
    dev: Annotated[Path, Option(exists=True, help="For beta and the thresholds.")],
    test: Annotated[list[Path], Option(exists=True, help="May be repeated.")],
    recognised: Annotated[
        list[Path] | None, Option(exists=True, help="A folder of ID.* files. May be repeated.")
    ] = None,
    part: Annotated[
        str | None, Option(help="Also score the recognised talks whose ids start with this.")
    ] = None,
    output: Annotated[
        Path, Option(help="Keeps each system's figures until its config or the data changes.")
    ] = Path("build/paper"),
) -> None:
    conditions = read_conditions(test, recognised or [], part)
    data = _digest(str([c.name for c in conditions]), [train, dev, *test, *(recognised or [])])
    results: Results = {}
    for name, (file, overrides, columns) in SYSTEMS.items():
        paths = {"paths.train": str(train), "paths.dev": str(dev)}
        config = load_config(_CONFIGS / f"{file}.cfg", overrides | paths)
        stamp, cache = _digest(data + config.to_str(), []), output / f"{name}.json"
        found = json.loads(cache.read_text(encoding="utf-8")) if cache.exists() else {}
        if found.get("stamp") != stamp:
            print(f"Training and scoring {name}", file=sys.stderr)
            found = {"stamp": stamp, **run_system(config, columns, dev, conditions)}
            write_atomically(cache, json.dumps(found, ensure_ascii=False, indent=1))
        results |= found["results"]
    text = "\n\n".join(tables(results, conditions)) + "\n"
    write_atomically(output / "tables.md", text)
    print(text, end="")


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
