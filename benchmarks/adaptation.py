"""What adapting to a few hundred sentences gains, on sources that the model has never seen."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from benchmarks.small_models import f_score, train_small
from spacy_sbd import load
from spacy_sbd.pipeline.component import MODEL_FILE
from spacy_sbd.training.configs import config_path
from spacy_sbd.training.references.dispatch import read_references

_CORPUS = Path("build/corpus")
_SOURCES = ("roleplay", "meetings", "council")
_SIZES = (100, 300, 1000)


def write_first(source: str, count: int, path: Path) -> None:
    with path.open("w") as file:
        for talk in read_references(_CORPUS / "train" / f"{source}.jsonl"):
            if sentences := talk.sentences[:count]:
                print(json.dumps({"id": talk.id, "sentences": sentences}), file=file)
            count -= len(sentences)


def main(split: str = "test", base: Path = Path("build/unadapted")) -> None:
    if not base.exists():
        # Model-written meetings imitate that source, and the Diet's minutes resemble the council's.
        train_small({}, [*_SOURCES, "model_meetings", "diet"]).to_disk(base)
    weights = {"components.sbd_svm.weights": str(base / "sbd_svm" / MODEL_FILE)}
    print(f"| Source | Unadapted | {' | '.join(map(str, _SIZES))} | Seconds, at most |")
    print("| --- " * 6 + "|")
    for source in _SOURCES:
        scored = _CORPUS / split / f"{source}.jsonl"
        scores, seconds = [f_score(load(base), scored)], 0.0
        for size in _SIZES:
            with TemporaryDirectory() as folder:
                write_first(source, size, Path(folder) / "train.jsonl")
                paths = {"paths.train": folder, "paths.dev": folder}
                start = time.perf_counter()
                nlp = init_nlp(load_config(config_path("adapt"), paths | weights))
            seconds = max(seconds, time.perf_counter() - start)
            scores.append(f_score(nlp, scored))
        cells = " | ".join(f"{score:.3f}"[1:] for score in scores)
        print(f"| {source} | {cells} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
