import re

import pytest
from typer.testing import CliRunner

import spacy_sbd
from spacy_sbd import InputError
from spacy_sbd.cli.main import app
from tests.speech import texts

THINGS = ["資料", "予算", "会場", "日程", "名簿", "机", "電源", "看板", "鍵", "弁当"]
PAIRS = [(first, second) for first in THINGS for second in THINGS if first != second]


@pytest.fixture
def adapt(tmp_path):
    def run(content, *options, name="mine.txt", output="model"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        arguments = ["adapt", tmp_path / name, "-o", tmp_path / output, *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    return run


def test_it_learns_a_habit_and_goes_on_from_its_own_model(adapt, tmp_path):
    printed = adapt("".join(f"{a}は確認したので。{b}はまだです。" for a, b in PAIRS))
    before, after = map(float, re.search(r"([\d.]+) before, ([\d.]+) after", printed).groups())
    assert before < 0.8 < 0.95 < after
    second = "".join(f"{a}は並べましたし。{b}を運びます。" for a, b in PAIRS)
    adapt(second, "--model", tmp_path / "model", output="second")
    models = (None, tmp_path / "model", tmp_path / "second")
    for text, counts in [
        ("切符は確認したので宿はまだです", [1, 2, 2]),
        ("椅子は並べましたし箱を運びます", [1, 1, 2]),
        ("今日は晴れです明日は雨です", [2, 2, 2]),
    ]:
        assert [len(texts(text, nlp=model)) for model in models] == counts
    with pytest.raises(InputError, match="exists already"):
        adapt(second)


def test_it_learns_an_end_that_the_model_never_considered(adapt, tmp_path, sample_sentences):
    talk = zip(PAIRS, sample_sentences, strict=False)
    adapt("".join(f"次は{a}の。{b}から始めます。{other}" for (a, b), other in talk))
    text = "次は切符の椅子から始めます"
    assert [len(texts(text, nlp=model)) for model in (None, tmp_path / "model")] == [1, 2]


def test_it_writes_no_model_where_there_is_nothing_to_gain(adapt, tmp_path, sample_text):
    with pytest.raises(InputError, match="no gain"):
        adapt(spacy_sbd.render(sample_text, "jsonl"), name="mine.jsonl")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("width", "message"), [(14, "line ends are not sentence ends"), (5000, "no sentence bound")]
)
def test_lines_that_are_not_sentences_are_refused(adapt, sample_text, width, message):
    with pytest.raises(InputError, match=f"mine.txt.*{message}"):
        adapt("\n".join(sample_text[at : at + width] for at in range(0, 3000, width)))


def test_unpunctuated_paragraphs_are_refused(adapt, sample_sentences):
    bare = ["".join(filter(str.isalnum, text)) for text in sample_sentences]
    with pytest.raises(InputError, match="most of its sentence ends have no mark"):
        adapt("\n".join("".join(bare[at : at + 5]) for at in range(0, 220, 5)))


def test_a_handful_of_sentences_is_refused(adapt):
    with pytest.raises(InputError, match="30 or more"):
        adapt("晴れです。雨です。")
