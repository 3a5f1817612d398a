"""What each group of features, text augmenter and kind of model-written text adds on dev talk.

It fits the detector's two text models on the whole mix, and scores their margins with no context.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import typer
from spacy.util import load_config, registry

from spacy_sbd import load
from spacy_sbd.doc.labels import read_labelled
from spacy_sbd.models.boundary_model import best_cutoff
from spacy_sbd.models.svm.detection import describe
from spacy_sbd.models.svm.feature_sets import text_templates
from spacy_sbd.models.svm.fitting import fit_focused
from spacy_sbd.models.svm.gap_filter import fit_filter, passes_filter
from spacy_sbd.models.svm.network_fitting import fit_network
from spacy_sbd.models.words import LabelledWords, WordTable
from spacy_sbd.pipeline.loading import detector_of
from spacy_sbd.training.configs import config_path
from spacy_sbd.training.corpus import Corpus

_DEV = ("conversation", "civictech", "koganei", "gaikiyoku", "meetings", "written")
_AUGMENTERS = ("plain_style", "variants", "fillers")
_NLP = load()
_WRITTEN = {"casual": "casual", "articles": "prose", "prose": "prose"}

Margins = Callable[[WordTable, np.ndarray], np.ndarray]


def batches_of(corpus: Corpus) -> list[LabelledWords]:
    batches = read_labelled(lambda: corpus(_NLP), "ablation")
    for batch in batches:
        describe(batch.words, detector_of(_NLP).trained.classes)
    return batches


def kind_of(talk_id: str) -> str:
    """The kind of a model-written talk, or "" for any other."""
    source = talk_id.partition("/")[0]
    written = source.removeprefix("model_")
    return "" if written == source else _WRITTEN.get(written, "polite")


def read_mix(mix: Path, without: str = "") -> dict[str, list[LabelledWords]]:
    """The talks by their kind, with all the text augmenters but one."""
    settings = load_config(config_path("network"))["corpora"]["train"]["augmenters"]
    chosen = {name: settings[name] for name in _AUGMENTERS if name != without}
    corpus = Corpus(mix, False, augmenters=registry.resolve(chosen), max_sentences=100)
    talks, kinds = [talk for talk in corpus.talks if not talk.held_out], {}
    for kind in ("", "casual", "polite", "prose"):
        corpus.talks = [talk for talk in talks if kind_of(talk.id) == kind]
        kinds[kind] = batches_of(corpus)
    return kinds


def joined(
    kinds: dict[str, list[LabelledWords]], without: str | None = None
) -> list[LabelledWords]:
    return [batch for kind, batches in kinds.items() if kind != without for batch in batches]


def text_block(batches: Sequence[LabelledWords], without: tuple[str, ...] = ()) -> Margins:
    table = fit_filter(batches)
    gaps = [passes_filter(table, batch.words).nonzero()[0] for batch in batches]
    templates = text_templates(without=("particles", *without))
    fitted = fit_focused(templates, batches, gaps, bits=22, cost=0.005)
    return lambda words, at: np.where(
        passes_filter(table, words)[at], fitted.margins(words, at), -3
    )


def network(batches: Sequence[LabelledWords]) -> Margins:
    fitted = fit_network(batches, passes=1)
    return lambda words, at: fitted.log_odds(words, at) / 3.5  # on the scale of a margin


def row(name: str, dev: list[list[LabelledWords]], *models: Margins) -> None:
    """One cutoff, the best for all the sets together, serves every column."""
    margins = [
        np.concatenate([sum(model(b.words, b.words.gaps) for model in models) for b in batches])
        for batches in dev
    ]
    labels = [np.concatenate([b.labels[b.words.gaps] for b in batches]) for batches in dev]
    cutoff = best_cutoff(np.concatenate(margins), pooled := np.concatenate(labels), pooled.sum())
    cuts = [margin > cutoff for margin in margins]
    scores = [2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in zip(cuts, labels, strict=True)]
    cells = [f"{score:.3f}"[1:] for score in (*scores, np.mean(scores[:4]))]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(mix: Path = Path("build/mix/train.jsonl"), corpus: Path = Path("build/corpus")) -> None:
    dev = [batches_of(Corpus(corpus / "dev" / f"{name}.jsonl", evidence=False)) for name in _DEV]
    print(f"| Left out | {' | '.join(_DEV)} | Mean of the first four |\n{'| --- ' * 8}|")
    kinds = read_mix(mix)
    whole = joined(kinds)
    text, net = text_block(whole), network(whole)
    row("Nothing", dev, text, net)
    row("The network", dev, text)
    row("The SVM's text block", dev, net)
    row("Features: `register`", dev, text_block(whole, ("register",)), net)
    for kind in filter(None, kinds):
        rest = joined(kinds, kind)
        row(f"Model-written text: {kind}", dev, text_block(rest), network(rest))
    for name in _AUGMENTERS:
        rest = joined(read_mix(mix, name))
        row(f"Augmenter: `{name}`", dev, text_block(rest), network(rest))


if __name__ == "__main__":
    typer.run(main)
