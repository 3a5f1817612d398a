"""What each group of features, augmenter and kind of text adds to F on the dev split."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from benchmarks.small_models import f_score, train_small
from spacy_sbd import read
from spacy_sbd.models.svm.feature_sets import GROUPS
from spacy_sbd.training.evaluation.compare import evaluate_recognised
from spacy_sbd.training.references.dispatch import read_references

_DEV = Path("build/corpus/dev")
_COLUMNS = {
    "Model-written talk": ["model_*"],
    "Role-play, meetings": ["roleplay", "meetings"],
    "Chat": ["*chat"],
    "Minutes": ["diet", "council"],
    "Written": ["written", "wikipedia"],
}


def row(name: str, nlp: Language) -> None:
    scores = [
        f_score(nlp, *(path for stem in stems for path in _DEV.glob(f"{stem}.jsonl")))
        for stems in _COLUMNS.values()
    ]
    pairs = [
        (talk, read(reference.with_name(f"{talk.id}.whisper.json")))
        for reference in Path("build/recognised").glob("tune-*/reference.jsonl")
        for talk in read_references(reference)
    ]
    scores.append(evaluate_recognised(nlp, pairs, evidence=False).boundaries.fscore)
    cells = [f"{score:.3f}"[1:] for score in (*scores, sum(scores) / len(scores))]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print(f"| Left out | {' | '.join(_COLUMNS)} | Recognised | Mean |\n{'| --- ' * 8}|")
    changes: dict[str, dict[str, Any]] = {"Nothing": {}}
    for group in GROUPS:
        changes[f"Features: `{group}`"] = {"initialize.components.sbd_svm.without": [group]}
    for name in ("plain_style", "reordering", "variants", "fillers"):
        changes[f"Augmenter: `{name}`"] = {f"corpora.train.augmenters.{name}.share": 0.0}
    for name, overrides in changes.items():
        row(name, train_small(overrides))
    row("Model-written text", train_small({}, ["model_"]))


if __name__ == "__main__":
    main()
