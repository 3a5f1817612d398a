"""What spaCy expects of any component."""

import re
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.training import Example
from spacy.training.augment import create_lower_casing_augmenter
from spacy.training.initialize import init_nlp
from spacy.util import load_config

import spacy_sbd
from spacy_sbd import InputError
from spacy_sbd.training.corpus import Corpus
from tests.speech import SENTENCES, TEXT, texts

ROOT = Path(__file__).parents[2]
PATHS = {f"paths.{part}": str(ROOT / f"corpus/sample/{part}.txt") for part in ("train", "dev")}
QUICK = {"initialize.components.sbd_svm.word_classes": None}


def trained(config, **overrides):
    return init_nlp(load_config(ROOT / f"configs/{config}.cfg", PATHS | overrides))


@pytest.mark.parametrize("origin", ["bundled", "linear", "ngram", "adapted"])
def test_initializing_another_component_leaves_our_weights_alone(origin, tmp_path, sample_text):
    folder = ROOT / "tests/fixtures/format_1" / origin
    if origin == "adapted":
        trained("adapt").to_disk(folder := tmp_path)
    nlp = spacy_sbd.load(None if origin == "bundled" else folder)
    before = spacy_sbd.split(sample_text, nlp=nlp)
    nlp.initialize()
    nlp.add_pipe("textcat")
    labels = {"cats": {"a": 1, "b": 0}, "sent_starts": [1, 1, 0]}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("雨が降る"), labels)])
    assert spacy_sbd.split(sample_text, nlp=nlp) == before


@pytest.mark.filterwarnings("ignore:.*W113")
def test_a_sourced_component_works_with_its_new_pipeline():
    source, nlp = spacy_sbd.load(), spacy.blank("ja")
    nlp.add_pipe("sbd_svm", source=source)
    with pytest.raises(InputError, match="needs 'sbd_clauses'"):
        spacy_sbd.split(TEXT, nlp=nlp)
    source.remove_pipe("sbd_clauses")
    assert texts(TEXT, nlp=spacy_sbd.add_to(nlp)) == SENTENCES
    assert nlp.pipe_names == ["sbd_pauses", "sbd_clauses", "sbd_svm"]


def test_add_to_never_stacks_a_second_detector():
    nlp = spacy.blank("ja")
    nlp.add_pipe("sbd_slm")
    assert spacy_sbd.add_to(nlp).pipe_names == ["sbd_slm"]


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.stem)
def test_spacy_debug_accepts_every_config(config, capsys, tmp_path, sample_sentences):
    # spaCy counts a corpus of under 100 documents as an error.
    talks = ["# talk\n" + "\n".join(sample_sentences[at : at + 2]) for at in range(0, 220, 2)]
    (tmp_path / "train.txt").write_text("\n".join(talks), encoding="utf-8")
    paths = PATHS | {"paths.train": str(tmp_path / "train.txt")}
    debug_config(config, overrides=paths)
    debug_data(config, config_overrides=paths, silent=False)
    printed = capsys.readouterr().out
    assert "Config is valid" in printed
    assert "110 training docs" in printed


def test_a_stock_augmenter_gets_a_clear_error():
    lower = create_lower_casing_augmenter(1.0)
    for setting in ({"augmenter": lower}, {"augmenters": {"lower": lower}}):
        with pytest.raises(InputError, match="takes only the spacy_sbd"):
            Corpus(PATHS["paths.train"], **setting)


def test_predict_changes_nothing_until_annotations_are_set():
    nlp = spacy_sbd.load()
    nlp.add_pipe("sbd_punctuation")
    doc = spacy_sbd.to_doc(
        nlp, spacy_sbd.from_words([(TEXT[:11], 0, 2, "A"), (TEXT[11:], 3, 4, "B")])
    )
    for _, component in nlp.pipeline:
        before = doc.to_bytes()
        predictions = component.predict([doc])
        assert doc.to_bytes() == before
        component.set_annotations([doc], predictions)
        assert doc.to_bytes() != before
    assert [sentence.text for sentence in doc.sents] == SENTENCES


def test_serializers_honour_exclude(bundled, tmp_path):
    source, without = bundled.get_pipe("sbd_clauses"), {"exclude": ["model"]}
    source.to_disk(tmp_path / "bare", **without)
    source.to_disk(tmp_path / "whole")
    assert (source.to_bytes(**without), list((tmp_path / "bare").iterdir())) == (b"", [])
    empty = spacy.blank("ja").add_pipe("sbd_clauses", config={"weights": None})
    empty.from_bytes(source.to_bytes(), **without).from_disk(tmp_path / "whole", **without)
    assert not empty.has_weights
    assert empty.from_disk(tmp_path / "whole").has_weights


def test_a_new_detector_tunes_its_threshold_unless_the_config_sets_one(tmp_path):
    dev = (ROOT / "corpus/sample/dev.txt").read_text(encoding="utf-8")
    (tmp_path / "short.txt").write_text(dev.replace("、", "。"), encoding="utf-8")
    short = QUICK | {"paths.dev": str(tmp_path / "short.txt")}
    trained("svm", **short).to_disk(tmp_path / "model")
    eager = spacy_sbd.load(tmp_path / "model").get_pipe("sbd_svm")
    (tmp_path / "long.txt").write_text(re.sub("。\n(.+)\n", r"、\1\n", dev), encoding="utf-8")
    wary = trained("svm", **QUICK | {"paths.dev": str(tmp_path / "long.txt")}).get_pipe("sbd_svm")
    assert eager.trained.threshold < wary.trained.threshold
    given = trained("svm", **short, **{"components.sbd_svm.threshold": 0.9})
    assert texts(dev.replace("。", ""), nlp=given) == texts(
        dev.replace("。", ""), nlp=tmp_path / "model", threshold=0.9
    )
