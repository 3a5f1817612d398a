import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.sentences import Phrase, bare, cut, cut_phrases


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


def test_a_cut_inside_a_phrase_is_timed_by_length_and_flagged():
    first, second = cut_phrases([Phrase("はい。次は", 0, 5), Phrase("雨。", 6, 7)])
    assert (first["text"], first["start"], first["end"]) == ("はい。", 0, 3)
    assert second["pieces"] == [
        {"text": "次は", "start": 3, "end": 5, "continues": True},
        {"text": "雨。", "start": 6, "end": 7},
    ]


def test_quotations_can_be_kept_whole():
    sentences = cut_phrases([Phrase("「見て！聞いて」です。はい。", 0, 1)], inside_quotes=False)
    assert [s["text"] for s in sentences] == ["「見て！聞いて」です。", "はい。"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("あとって雨。？「」、\n ", max_size=8), max_size=6))
def test_no_letter_is_lost(texts):
    whole = "".join(texts)
    assert bare("".join(cut(whole))) == bare(whole)
    sentences = cut_phrases(Phrase(text, n, n + 1) for n, text in enumerate(texts))
    pieces = [piece for sentence in sentences for piece in sentence["pieces"]]
    assert bare("".join(piece["text"] for piece in pieces)) == bare(whole)
    times = [piece[edge] for piece in pieces for edge in ("start", "end")]
    assert times == sorted(times)
