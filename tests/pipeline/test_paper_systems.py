"""The paper's configs, trained on the sample corpus with stock `spacy train`."""

import json
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from spacy.training.initialize import init_nlp
from spacy.util import load_config, load_model_from_config

from spacy_sbd.doc.labels import read_labelled
from spacy_sbd.errors import InputError
from spacy_sbd.pipeline import svm as limits
from spacy_sbd.training.corpus import Corpus

ROOT = Path(__file__).parents[2]
TRAIN, DEV = (ROOT / "corpus" / "sample" / f"{name}.txt" for name in ("train", "dev"))
CONFIGS = ("slm", "svm_paper", "combined")
SVM, SLM = "initialize.components.sbd_svm", "initialize.components.sbd_slm"


def overrides(name, **changes):
    quick = {f"{SVM}.word_classes": None} if name == "combined" else {}
    return {"paths.train": str(TRAIN), "paths.dev": str(DEV), **quick, **changes}


def initialized(name, **changes):
    return init_nlp(load_config(ROOT / "configs" / f"{name}.cfg", overrides(name, **changes)))


@pytest.fixture(scope="module")
def folder_of(tmp_path_factory):
    @cache
    def trained(name):
        output = tmp_path_factory.mktemp(name)
        train(ROOT / "configs" / f"{name}.cfg", output, overrides=overrides(name))
        return output / "model-best"

    return trained


@pytest.fixture(scope="module")
def texts():
    text = "".join(talk.text for talk in Corpus(DEV).talks)
    return [text[:300], "", "はい", text[300:700]]


def findings(docs):
    return [[(token.is_sent_start, token._.sbd_score) for token in doc] for doc in docs]


@pytest.mark.parametrize("name", CONFIGS)
def test_config_learns_boundaries(folder_of, name):
    meta = json.loads((folder_of(name) / "meta.json").read_text(encoding="utf-8"))
    assert meta["performance"]["boundary_f"] > 0.6


@pytest.mark.parametrize("name", CONFIGS)
def test_result_survives_batching_bytes_and_pickling(folder_of, texts, name):
    nlp = spacy.load(folder_of(name))
    expected = findings(map(nlp, texts))
    assert sum(start for start, _ in expected[0]) > 3
    assert findings(nlp.pipe(texts)) == expected
    assert findings(pickle.loads(pickle.dumps(nlp)).pipe(texts)) == expected
    restored = load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert findings(restored.pipe(texts)) == expected


@pytest.mark.parametrize(
    ("name", "setting", "value", "message"),
    [
        ("slm", f"{SLM}.order", 7, "orders 2 to 6"),
        ("slm", f"{SLM}.max_ngrams", 0, "above 0"),
        ("slm", "components.sbd_slm.pause_rule", "sometimes", "always, never, conditional"),
        ("svm_paper", f"{SVM}.kernel", "rbf", "linear, cubic"),
        ("svm_paper", f"{SVM}.adapt", True, "only the linear kernel"),
        ("combined", f"{SVM}.kernel", "cubic", "only the linear kernel"),
        ("combined", "components.sbd_slm.boundaries", True, "boundaries = false"),
    ],
)
def test_impossible_setting_is_named(name, setting, value, message):
    with pytest.raises(InputError, match=message):
        initialized(name, **{setting: value})


@pytest.mark.parametrize("name", CONFIGS)
def test_corpus_without_boundaries_is_refused(tmp_path, name):
    (tmp_path / "one.txt").write_text("今日は晴れです。", encoding="utf-8")
    with pytest.raises(InputError, match="no sentence boundaries"):
        initialized(name, **{"paths.train": str(tmp_path)})


def test_cubic_kernel_refuses_a_large_corpus(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CUBIC_CHARACTERS", 100)
    with pytest.raises(InputError, match=r"configs/svm\.cfg"):
        initialized("svm_paper")


def test_combined_config_differs_from_the_default_only_in_the_language_model():
    default, combined = (load_config(ROOT / "configs" / f"{n}.cfg") for n in ("svm", "combined"))
    combined["nlp"]["pipeline"].remove("sbd_slm")
    del combined["components"]["sbd_slm"], combined["initialize"]["components"]["sbd_slm"]
    assert combined == default


def test_combined_svm_needs_and_uses_the_language_model(folder_of, texts):
    nlp = spacy.load(folder_of("combined"))
    with nlp.select_pipes(disable="sbd_svm"):
        doc = nlp(texts[0])
    assert not any(token.is_sent_start for token in doc[1:])
    blind = doc.copy()
    for token in blind:
        token._.sbd_slm_gain = None
    svm = nlp.get_pipe("sbd_svm")
    assert findings([svm(doc)]) != findings([svm(blind)])
    with nlp.select_pipes(disable="sbd_slm"), pytest.raises(InputError, match="needs 'sbd_slm'"):
        nlp(texts[0])


def test_language_model_feature_is_blind_to_its_own_folds_labels():
    nlp = spacy.blank("ja")
    corpus, slm = (
        Corpus(TRAIN),
        nlp.add_pipe("sbd_slm", config={"boundaries": False, "weights": None}),
    )
    slm.initialize(lambda: corpus(nlp), min_count=1)
    (batch,) = read_labelled(lambda: corpus(nlp), "test")
    slm.add_held_out_feature([batch])
    before, first_fold = batch.words.columns["slm"], batch.folds == 0
    batch.labels[batch.words.gaps[first_fold[batch.words.gaps]][::3]] = True
    slm.add_held_out_feature([batch])
    assert np.array_equal(batch.words.columns["slm"][first_fold], before[first_fold])
    assert not np.array_equal(batch.words.columns["slm"][~first_fold], before[~first_fold])
