"""Trains the default detector on a part of the mix, quickly enough to do so many times."""

import json
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_sbd.training.configs import config_path
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation.compare import evaluate_talks

MIX = Path("build/mix/train.jsonl")
_EVERY = 12


def train_small(overrides: dict[str, Any], without_sources: Collection[str] = ()) -> Language:
    """A twelfth of the plentiful sources and one copy of the scarce ones, under bundled clauses."""
    with TemporaryDirectory() as folder, MIX.open(encoding="utf-8") as lines:
        records = [
            {**record, "copies": 1, "weight": record["weight"] * min(record["copies"], 2)}
            for number, record in enumerate(map(json.loads, lines))
            if (record["copies"] > 1 or number % _EVERY == 0)
            and not record["id"].startswith(tuple(without_sources))
        ]
        path = Path(folder) / "train.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        settings = {
            "paths.train": str(path),
            "paths.dev": str(path),
            "components.sbd_clauses.weights": "bundled",
            "training.frozen_components": ["sbd_clauses"],
        }
        return init_nlp(load_config(config_path("svm"), settings | overrides))


def f_score(nlp: Language, *paths: Path) -> float:
    talks = [talk for path in paths for talk in Corpus(path, evidence=False).talks]
    return evaluate_talks(nlp, talks).boundaries.fscore
