import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sbd.training.references.punctuated_text import (
    split_documents,
    split_line,
    split_sentences,
)


@pytest.mark.parametrize(
    "marked",
    [
        "晴れです。|ところで傘は？|はい",
        "行くの？って聞かれた。",
        "「来たよ。早いね。」と母が言った。|そうです。",
        "「来たよ。早いね。」|母が笑った。",
        "“見て！聞いて”という題です。|はい。",
        "気温は３．５度です．|寒いです｡|はい",
        "「閉じていません。|それでも切ります。",
    ],
)
def test_sentences(marked):
    assert split_sentences(marked.replace("|", "")) == marked.split("|")


def test_line_ends_close_sentences_except_after_a_comma():
    assert split_sentences("晴れです\r\n\r\nでも、\n雨です") == ["晴れです", "でも、雨です"]


def test_hard_wrapped_text_is_joined():
    text = "今日は晴れで\nす。明日は雨だそ\nうです。傘を持\nちます。"
    assert split_sentences(text) == ["今日は晴れです。", "明日は雨だそうです。", "傘を持ちます。"]


def test_titles_separate_talks():
    assert [own.strip() for own in split_documents("# 一\nはい。\n# 二\nええ。")] == [
        "はい。",
        "ええ。",
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("あとって1．。？「」(）“” ", max_size=30))
def test_a_line_is_cut_without_loss(line):
    assert "".join(split_line(line)) == line
