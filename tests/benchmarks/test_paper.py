import json
from pathlib import Path

import numpy as np

from benchmarks.paper import run as paper
from benchmarks.paper.conditions import with_true_pauses
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.reference import Reference

SAMPLE = Path(__file__).parents[2] / "corpus" / "sample"


def test_pauses_follow_the_words_through_recognition_errors():
    pieces = [
        {"text": "今日は、", "start": 0, "end": 1},
        {"text": "晴れです。", "start": 1.25, "end": 2},
    ]
    sentences = [
        {"text": "今日は、晴れです。", "pieces": pieces},
        {"text": "明日は雨です。", "start": 3, "end": 4},
    ]
    heard = with_true_pauses(
        "きょうは晴れ。です明日は飴です", Reference.from_json({"sentences": sentences}, "a")
    )
    assert heard.texts == ["きょうは", "晴れです", "明日は飴です"]
    assert np.array_equal(heard.pauses, [np.nan, 0.25, 1.0], equal_nan=True)


def test_tables_are_printed_and_a_second_run_trains_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.delitem(paper.SYSTEMS, "linear")  # their word classes take seconds to make
    monkeypatch.delitem(paper.SYSTEMS, "combined")
    heard = tmp_path / "heard"
    heard.mkdir()
    script = read_references(SAMPLE / "dev.txt")[0]
    test = tmp_path / "talk.jsonl"
    test.write_text(json.dumps({"id": "a", "sentences": script.sentences}), encoding="utf-8")
    (heard / "a.txt").write_text("".join(script.sentences).replace("す", "し"), encoding="utf-8")

    arguments = (SAMPLE / "train.txt", SAMPLE / "dev.txt", [test], [heard], None, tmp_path)
    paper.main(*arguments)
    printed = capsys.readouterr().out
    assert "Table 3" in printed and "Table 4" in printed and "**0.818**" in printed
    scores = json.loads((tmp_path / "slm.json").read_text(encoding="utf-8"))["results"]
    manual, automatic = scores["Conditional"].values()
    assert automatic["word_error_rate"] > 0 and automatic["f"] < manual["f"]
    assert f"| Manual, talk | {len(script.sentences) - 1} |" in printed

    monkeypatch.setattr(paper, "init_nlp", None)
    paper.main(*arguments)
    assert capsys.readouterr().out == printed
