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


def test_adapt_learns_a_users_habit(tmp_path, python, bundled):
    things = ["資料", "予算", "会場", "日程", "名簿", "机", "電源", "看板", "鍵", "弁当"]
    lines = [f"{a}は確認したので。{b}はまだです。" for a in things for b in things if a != b]
    (tmp_path / "mine.txt").write_text("\n".join(lines), encoding="utf-8")
    command = ("-m", "spacy_sbd", "adapt", tmp_path / "mine.txt", "-o", tmp_path / "model")
    python(*command)
    text = "切符は確認したので宿はまだです"
    assert len(spacy_sbd.split(text)) == 1
    assert len(spacy_sbd.split(text, nlp=tmp_path / "model")) == 2
    assert len(spacy_sbd.split("今日は晴れです明日は雨です", nlp=tmp_path / "model")) == 2
    assert "exists already" in python(*command, fails=True)


def test_adapt_refuses_a_handful_of_sentences(tmp_path, python):
    (tmp_path / "few.txt").write_text("晴れです。雨です。", encoding="utf-8")
    command = ("-m", "spacy_sbd", "adapt", tmp_path / "few.txt", "-o", tmp_path / "model")
    assert "30 or more" in python(*command, fails=True)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("initialize.components.sbd_clauses.cost", 0, "cost is 0"),
        ("initialize.components.sbd_svm.conjugation", "all", "choose from none, form"),
        ("initialize.components.sbd_svm.word_classes", "no_such", "not installed"),
        ("paths.train", None, "--paths.train"),
    ],
)
def test_impossible_settings(root, setting, value, message):
    with pytest.raises(InputError, match=message):
        trained(root, "svm.cfg", **{setting: value})


def test_config_command_prints_the_file(root, python):
    expected = (root / "configs/svm.cfg").read_text(encoding="utf-8")
    assert python("-m", "spacy_sbd", "config", "svm") == expected
