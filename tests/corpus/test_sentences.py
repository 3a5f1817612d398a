import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.sentences import Phrase, cut, timed_reference
from spacy_sbd.transcript.characters import spoken_only


@pytest.mark.parametrize(
    "marked",
    [
        "晴れです。|雨ですか？|はい",
        "行くの？って聞かれた。",
        "「行こう。」と言った。",
        "晴れです。|ところで傘は？",
        "困ります。|というのは、時間がないからです。",
        "「来たよ。|早いね。」|母が笑った。",
        "本当！？|すごい！",
    ],
)
def test_cuts(marked):
    assert cut(marked.replace("|", "")) == marked.split("|")


def test_line_end_cuts_without_inventing_a_mark():
    assert cut("晴れ\nNew York は　雨") == ["晴れ", "New Yorkは雨"]


def test_a_cut_inside_a_phrase_is_flagged_and_has_no_time():
    talk = timed_reference("a", [[Phrase("はい。次は", 0, 5), Phrase("雨。", 6, 7)]])
    first, second = talk.to_json()["sentences"]
    assert first["pieces"] == [{"text": "はい。", "start": 0}]
    assert second["pieces"] == [
        {"text": "次は", "end": 5, "continues": True},
        {"text": "雨。", "start": 6, "end": 7},
    ]


def test_quotations_can_be_kept_whole():
    talk = timed_reference(
        "a", [[Phrase("「見て！聞いて」です。はい。", 0, 1)]], inside_quotes=False
    )
    assert talk.sentences == ["「見て！聞いて」です。", "はい。"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("あとって雨。？「」、\n ", max_size=8), max_size=6))
def test_no_letter_is_lost(texts):
    whole = "".join(texts)
    assert spoken_only("".join(cut(whole))) == spoken_only(whole)
    talk = timed_reference("a", [[Phrase(text, n, n + 1) for n, text in enumerate(texts)]])
    assert spoken_only("".join(talk.sentences)) == spoken_only(whole)
    assert talk.transcript.text == "".join(talk.sentences)
    assert talk.transcript.starts.tolist() == sorted(talk.transcript.starts)
