import pytest
from typer.testing import CliRunner

from spacy_sbd.cli.main import app
from spacy_sbd.errors import InputError
from spacy_sbd.training.references.dispatch import read_references
from tests.csj_xml import talk_xml


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "csj/core").mkdir(parents=True)
    for name, text in {
        "csj/core/A1.xml": talk_xml("A1", [(0, 1, "*雨 です[文末] *はい")]),
        "csj/core/A2.xml": talk_xml("A2", [(0, 1, "雨 です")]),
        "talk.txt": "晴れです\n暑いです",
        "empty.txt": "",
        "corpus.jsonl": '{"sentences": ["はい", "ええ"]}',
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def run(arguments):
    return CliRunner().invoke(app, ["convert", *arguments.split()], catch_exceptions=False)


@pytest.mark.parametrize("output", ["out.jsonl", "out.spacy"])
def test_the_corpus_is_read_back(output):
    result = run(f"csj talk.txt -o {output}")
    assert result.exit_code == 0
    assert "talk A2 has no clause units" in result.stderr
    assert {script.id: script.sentences for script in read_references(output)} == {
        "A1": ["雨です", "はい"],
        "talk": ["晴れです", "暑いです"],
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("talk.txt missing.txt -o out.jsonl", "missing.txt: cannot be read"),
        ("empty.txt csj/core/A2.xml -o out.jsonl", "no talk of two or more sentences"),
        ("talk.txt -o out.txt", "must end in"),
        ("corpus.jsonl -o corpus.jsonl", "is an input"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        run(arguments)
    assert not list(tmp_path.glob("out.*"))


def test_half_of_a_character_is_named(tmp_path):
    (tmp_path / "half.jsonl").write_text('{"sentences": ["a\\ud800", "b"]}', encoding="utf-8")
    with pytest.raises(InputError, match=r"half\.jsonl, line 1: has half of a character"):
        run("half.jsonl -o out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()
