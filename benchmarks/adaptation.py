"""What `adapt` gains on the rest of a source, from some hundreds of its dev sentences."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from spacy_sbd import load
from spacy_sbd.training.adaptation import adapt
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation import evaluate_corpus
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.examples import to_jsonl
from spacy_sbd.training.references.reference import Reference

_SOURCES = ("conversation", "civictech", "koganei")
_SIZES = (100, 300, 1000, 2500)


def first_sentences(talks: list[Reference], count: int) -> list[Reference]:
    chosen = []
    for talk in talks:
        if count > 0:
            chosen.append(talk.excerpt(0, count))
        count -= len(talk.sentences)
    return chosen


def main(corpus: Path = Path("build/corpus"), draws: int = 3) -> None:
    print("| Source | Unadapted | Sentences | Models written | Their F | Seconds |")
    print("| --- " * 6 + "|")
    for source in _SOURCES:
        talks = read_references(corpus / "dev" / f"{source}.jsonl")
        rest = Corpus(corpus / "test" / f"{source}.jsonl", evidence=False)
        before = evaluate_corpus(load(), rest).boundaries.fscore
        for size in _SIZES:
            if size > sum(len(talk.sentences) for talk in talks):
                continue
            scores, seconds = [], []
            for draw in range(draws):
                order = np.random.default_rng(draw).permutation(len(talks))
                with TemporaryDirectory() as folder:
                    path, nlp = Path(folder) / "own.jsonl", load()
                    path.write_bytes(to_jsonl(first_sentences([talks[at] for at in order], size)))
                    start = time.process_time()
                    trial = adapt(nlp, [path])
                    seconds.append(time.process_time() - start)
                if trial.model:
                    scores.append(evaluate_corpus(nlp, rest).boundaries.fscore)
            found = ", ".join(f"{score:.3f}"[1:] for score in scores)
            cells = [source, f"{before:.3f}"[1:], f"{size:,}", f"{len(scores)} of {draws}", found]
            print(f"| {' | '.join(cells)} | {max(seconds):.0f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
