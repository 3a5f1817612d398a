import pytest

import spacy_sbd


@pytest.fixture(scope="module")
def punctuate():
    nlp = spacy_sbd.load()
    nlp.add_pipe("sbd_punctuation")
    return lambda text: "".join(t.text + t._.sbd_punctuation + t.whitespace_ for t in nlp(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (
            "雨が降っていますが出かけますあなたも来ますか",
            "雨が降っていますが、出かけます。あなたも来ますか？",
        ),
        ("雨ですが、行きます！傘はあります", "雨ですが、行きます！傘はあります。"),
        ("題名は「雨の日」です\n\n読んでください", "題名は「雨の日」です。\n\n読んでください。"),
    ],
)
def test_writes_marks_and_keeps_those_that_are_there(punctuate, text, expected):
    assert punctuate(text) == expected


def test_no_comma_between_latin_words(punctuate):
    english = "what does it mean when you read this and that"
    assert "、" not in punctuate(english)


def test_only_marks_are_added(punctuate, sample_text):
    assert "".join(filter(str.isalnum, punctuate(sample_text))) == sample_text
