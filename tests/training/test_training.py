import json
import re
import shutil

import pytest
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.util import load_config

import spacy_sbd
from spacy_sbd import InputError
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation import evaluate_corpus


def trained(root, config, **overrides):
    paths = {f"paths.{part}": str(root / f"corpus/sample/{part}.txt") for part in ("train", "dev")}
    return init_nlp(load_config(root / "configs" / config, {**paths, **overrides}))


def test_demo_workflow_then_stock_evaluate_and_package(root, tmp_path, python, bundled):
    for name in ("configs", "corpus/sample", "examples"):
        shutil.copytree(root / name, tmp_path / name)
    shutil.copy(root / "project.yml", tmp_path)
    assert "dev" in python("-m", "spacy", "project", "run", "demo", cwd=tmp_path)
    model = tmp_path / "build/demo/model-best"
    assert json.loads((model / "meta.json").read_text())["performance"]["boundary_f"] > 0.7

    examples = Corpus(root / "corpus/sample/dev.txt")(bundled)
    DocBin(docs=[e.reference for e in examples], store_user_data=True).to_disk(tmp_path / "d.spacy")
    evaluate = ("-m", "spacy", "evaluate", model, tmp_path / "d.spacy")
    table = python(*evaluate, "-o", tmp_path / "scores.json")
    assert all(re.search(rf"SENT {name} +[3-9]\d\.", table) for name in "PRF")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["boundary_f"] > 0.7
    assert scores["clause_f"] > 0.6

    python("-m", "spacy", "package", model, tmp_path, "--name", "demo", "--build", "none")
    meta = json.loads(next(tmp_path.glob("ja_demo-*/meta.json")).read_text())
    assert any(needed.replace("-", "_").startswith("spacy_sbd") for needed in meta["requirements"])


def test_learns_whatever_boundaries_its_corpus_has(root, tmp_path, sample_sentences):
    clauses = "\n".join(sample_sentences).replace("ので、", "ので。").replace("て、", "て。")
    (tmp_path / "clauses.txt").write_text(clauses * 4, encoding="utf-8")
    settings = {"initialize.components.sbd_svm.word_classes": None}
    nlp = trained(root, "svm.cfg", **{"paths.train": str(tmp_path / "clauses.txt")}, **settings)
    assert len(list(nlp("雨が降っていたので今日は家にいました").sents)) == 2


def test_punctuation_config(root):
    nlp = trained(root, "punctuation.cfg", **{"corpora.train.copies": 4})
    doc = nlp("今日は晴れていますが明日は雨ですあなたは行きますか")
    written = "".join(token.text + token._.sbd_punctuation for token in doc)
    assert written == "今日は晴れていますが、明日は雨です。あなたは行きますか？"


def test_network_config(root, tmp_path):
    settings = {"corpora.train.copies": 4, "initialize.components.sbd_svm.word_classes": None}
    trained(root, "network.cfg", **settings).to_disk(tmp_path)
    nlp = spacy_sbd.load(tmp_path)
    assert nlp.get_pipe("sbd_svm").trained.chunker.network
    assert evaluate_corpus(nlp, Corpus(root / "corpus/sample/dev.txt")).boundaries.fscore > 0.7


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("initialize.components.sbd_clauses.cost", 0, "cost is 0"),
        ("initialize.components.sbd_svm.conjugation", "all", "choose from none, form"),
        ("initialize.components.sbd_svm.word_classes", "no_such", "not installed"),
        ("initialize.components.sbd_svm.network_passes", -1, "network_passes is -1"),
        ("paths.train", None, "--paths.train"),
    ],
)
def test_impossible_settings(root, setting, value, message):
    with pytest.raises(InputError, match=message):
        trained(root, "network.cfg", **{setting: value})


def test_config_command_prints_the_file(root, python):
    expected = (root / "configs/svm.cfg").read_text(encoding="utf-8")
    assert python("-m", "spacy_sbd", "config", "svm") == expected
