import json
import re

import pytest
import spacy
from typer.testing import CliRunner

from spacy_sbd.cli.main import app
from spacy_sbd.errors import InputError

TALK = ["今日は、よく晴れています。", "明日は雨が降るでしょうか？", "傘を持っていきます。"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.txt").write_text("".join(TALK), encoding="utf-8")
    records = ({"id": name, "sentences": TALK} for name in ("a", "a.b"))
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "heard").mkdir()
    for name in ("a", "a.b"):
        segment = {"start": 0, "end": 6, "text": "".join(TALK).replace("傘", "笠")}
        (tmp_path / f"heard/{name}.whisper.json").write_text(json.dumps({"segments": [segment]}))
    (tmp_path / "heard/a.srt").write_text("not read")


def run(arguments):
    result = CliRunner().invoke(app, ["evaluate", *arguments.split()], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def total(arguments):
    return json.loads(run(f"{arguments} --json"))["total"]


def test_a_row_per_file_and_a_total():
    head, *rows = (line.split() for line in run("talk.txt set.jsonl").splitlines())
    assert head[:5] == ["talks", "boundaries", "P", "R", "F"]
    assert [(row[1], row[4], row[-1]) for row in rows] == [
        ("2", "1.000", "talk.txt"),
        ("4", "1.000", "set.jsonl"),
        ("6", "1.000", "total"),
    ]


def test_threshold(tmp_path):
    (tmp_path / "chat.txt").write_text(
        "雨だ。困った。傘がない。どうする。帰る。寒い。", encoding="utf-8"
    )
    low, high = (total(f"chat.txt --threshold {own}")["correct"] for own in (0.01, 0.999))
    assert low > high


@pytest.mark.parametrize(
    "arguments", ["set.jsonl --recognised heard", "talk.txt --recognised heard/a.whisper.json"]
)
def test_recognised(arguments):
    found = total(arguments)
    assert (found["f"], found["character_error_rate"]) == (1, 1 / 32)


def test_a_transcript_pairs_by_the_start_of_its_name(tmp_path):
    spoken = [{"text": text, "start": n, "end": n + 0.5} for n, text in enumerate(TALK)]
    (tmp_path / "heard/a.spoken.json").write_text(json.dumps(spoken))
    (tmp_path / "heard/a.b.whisper.json").unlink()
    assert total("heard/a.spoken.json --recognised heard")["character_error_rate"] == 1 / 32


def test_errors_of_another_pipeline(tmp_path):
    nlp = spacy.blank("ja")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "model")
    lines = run("talk.txt --model model --errors").splitlines()
    assert lines[0].startswith("talk\tmissed\t-\t今日はよく晴れています｜明日は")
    with pytest.raises(InputError, match="no scores"):
        run("talk.txt --model model --plot curve.png")


def test_plot(tmp_path):
    run("talk.txt set.jsonl --plot curve.svg")
    assert "set.jsonl (F 1.000)" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


def test_punctuation():
    marks = re.findall(r"(?m)\d  (.) talk.txt$", run("talk.txt --punctuation"))
    assert marks == ["、", "。", "？"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt: cannot be read"),
        ("talk.txt --recognised heard", "no file for the talk 'talk'"),
        ("set.jsonl --recognised heard/a.whisper.json", "no recording 'a'"),
        ("talk.txt --threshold 2", "threshold"),
        ("talk.txt --plot curve.doc", "must end in .png"),
        ("talk.txt --punctuation --recognised heard", "Drop --recognised"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        run(arguments)
