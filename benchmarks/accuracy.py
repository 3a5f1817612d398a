"""Boundary F of the bundled model, GiNZA, and spaCy's senter trained on the same corpus."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.util import fix_random_seed, load_config, minibatch, registry
from tqdm import tqdm

import spacy_sbd
from spacy_sbd.training.configs import config_path
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation.compare import evaluate_talks
from spacy_sbd.training.evaluation.results import Evaluation
from spacy_sbd.training.references.examples import make_example
from spacy_sbd.training.references.labelled_text import LabelledText

SETS = (
    "conversation",
    "civictech",
    "koganei",
    "radio",
    "roleplay",
    "meetings",
    "diet",
    "council",
    "chat",
    "written",
)
# A set may have only two talks, so the bootstrap draws runs of this many sentences.
_BLOCK = 10


def train_senter(mix: Path, characters: int, folder: Path) -> None:
    """One pass over talks drawn by their weight, augmented as for our own model."""
    fix_random_seed(0)
    overrides = {"paths.train": str(mix), "corpora.train.max_sentences": 25}
    config = load_config(config_path("network"), overrides, interpolate=True)
    for evidence in ("marks", "pauses"):
        del config["corpora"]["train"]["augmenters"][evidence]
    talks = registry.resolve({"train": config["corpora"]["train"]})["train"].talks
    talks = [talk for talk in talks if not talk.held_out]
    talks.sort(key=lambda talk: random.expovariate(talk.weight))
    talks = talks[: np.searchsorted(np.cumsum([len(talk.text) for talk in talks]), characters)]
    random.shuffle(talks)
    nlp = spacy.blank("ja", config={"nlp": {"tokenizer": config["nlp"]["tokenizer"]}})
    nlp.add_pipe("senter")
    optimizer = nlp.initialize()
    for batch in minibatch(tqdm(talks, "senter", mininterval=10), 4):
        nlp.update([make_example(nlp, talk) for talk in batch], sgd=optimizer)
    nlp.to_disk(folder)


def cell(nlp: Language, talks: list[LabelledText]) -> str:
    evaluation, blocks = evaluate_talks(nlp, talks), []
    for talk, result in zip(talks, evaluation.talks, strict=True):
        starts = talk.offsets("start")
        edges = starts[_BLOCK::_BLOCK]
        wrong = ([m.offset for m in result.mistakes if m.kind == k] for k in ("extra", "missed"))
        true, extra, missed = (
            np.bincount(
                edges.searchsorted(np.array(offsets, int), "right"), minlength=len(edges) + 1
            )
            for offsets in (starts, *wrong)
        )
        for tp, fp, fn in zip(true - missed, extra, missed, strict=True):
            blocks.append(replace(result, boundaries=PRFScore(tp=tp, fp=fp, fn=fn)))
    low, high = Evaluation(tuple(blocks)).f_interval()
    return f"{evaluation.boundaries.fscore:.3f} ({low:.3f}–{high:.3f})".replace("0.", ".")


def main(
    tests: Annotated[Path, typer.Argument()] = Path("build/corpus/test"),
    mix: Path = Path("build/mix/train.jsonl"),
    senter: Annotated[Path, typer.Option(help="Trained if missing.")] = Path("build/senter"),
    characters: Annotated[int, typer.Option(help="How much the senter reads.")] = 10_000_000,
) -> None:
    if not senter.exists():
        train_senter(mix, characters, senter)
    ours = spacy_sbd.load()
    peers = [spacy.load("ja_ginza", exclude=["ner"]), spacy.load(senter)]
    print("| Set | Sentences | GiNZA | `senter` | spacy_sbd | spacy_sbd with times |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in SETS:
        bare, timed = (Corpus(tests / f"{name}.jsonl", evidence=e).talks for e in (False, True))
        cells = [cell(nlp, bare) for nlp in (*peers, ours)]
        cells.append(cell(ours, timed) if all(talk.transcript for talk in timed) else "")
        sentences = sum(len(talk.offsets("start")) + 1 for talk in bare)
        print(f"| {name} | {sentences:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
