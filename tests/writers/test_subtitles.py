from itertools import pairwise

import pytest
import srt
import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sbd import InputError, from_segments, render, subtitles

LONG = "昨日は朝から強い雨が降っていたんですけれども午後になってから急に空が明るくなりました"
PARTS = [
    LONG,
    "はい",
    "えー、",
    "「そうです」と",
    "。",
    "New York ",
    "ア" * 40,
    "3000円です",
    "<i>",
]


def cues_of(*segments, **options):
    return subtitles(from_segments(segments), **options)


def test_a_long_sentence_is_cut_at_its_clause_into_balanced_lines():
    first, second = cues_of((LONG, 0, 9), threshold=1)
    assert first.lines[-1].endswith("けれども")
    assert (first.forced, first.cut, second.forced) == (True, "clause", False)
    assert all(len(cue.lines) == 2 and min(map(len, cue.lines)) >= 6 for cue in (first, second))
    assert (first.start, second.end) == (0, 9)


@pytest.mark.parametrize("max_chars", [13, 16, 20])
def test_no_line_starts_with_a_particle_or_a_closing_mark(max_chars):
    text = (
        "部長は、「来週の月曜日に資料を送ります」と話していたのですが、まだ私には届いていません。"
    )
    lines = [line for cue in cues_of((text, 0, 8), max_chars=max_chars) for line in cue.lines]
    assert "".join(lines) == text
    assert not any(line[0] in "はにをとがの、。」" or line[-1] == "「" for line in lines)


def test_slow_speech_is_cut_by_seconds():
    cues = cues_of(("明日の会議は本社で開きます", 0, 12))
    assert len(cues) > 1
    assert cues[-1].end == 12


def test_a_short_cue_extends_only_into_silence():
    cues = cues_of(("はい。", 0, 0.3), ("雨です。", 0.6, 0.9), ("晴れです。", 5, 5.4))
    assert [(cue.start, cue.end) for cue in cues] == [(0, 0.6), (0.6, 1.6), (5, 6)]


def test_a_backchannel_does_not_take_the_screen_from_its_sentence():
    host, reply = cues_of(
        ("明日の会議は", 0, 2, "A"), ("はい", 1, 1.4, "B"), ("三時です", 2, 4, "A")
    )
    assert (host.text, host.start, host.end) == ("明日の会議は三時です", 0, 4)
    assert (reply.text, reply.start) == ("はい", 4)


def test_markup_stays_text():
    speech = from_segments([("<b>a&b --> {\\an8}", 3661.5, 3663, "<A>")])
    (cue,) = srt.parse(render(speech, "srt", max_chars=40))
    assert cue.content == "＜b>a&b --＞ ｛\\an8}"
    assert cue.start.total_seconds() == 3661.5
    text = render(speech, "vtt", max_chars=40)
    assert "<v &lt;A&gt;>&lt;b&gt;a&amp;b --&gt;" in text
    assert webvtt.from_string(text)[0].start == "01:01:01.500"


def test_what_cannot_be_subtitled():
    with pytest.raises(InputError, match="no times"):
        render("晴れです", "srt")
    with pytest.raises(InputError, match="max_lines is 0"):
        cues_of(("晴れです", 0, 1), max_lines=0)
    assert render("", "srt") == ""


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map("".join),
            st.floats(0, 40),
            st.floats(0, 40),
            st.sampled_from("AB"),
        ),
        max_size=5,
    ),
    st.integers(1, 30),
    st.integers(1, 3),
    st.sampled_from([0.5, 3, 7]),
    st.booleans(),
)
def test_cues_keep_every_cap_and_every_character(segments, chars, lines, seconds, tidy):
    speech, options = from_segments(segments), {"punctuate": tidy, "drop_fillers": tidy}
    cues = subtitles(speech, max_chars=chars, max_lines=lines, max_seconds=seconds, **options)
    for cue in cues:
        assert 0 < len(cue.lines) <= lines
        assert all(0 < len(line) <= chars for line in cue.lines)
        assert 0 < cue.end - cue.start <= seconds + 0.001
    assert all(first.end <= second.start for first, second in pairwise(cues))
    shown = "".join("".join(cue.text for cue in cues).split())
    assert sorted(shown) == sorted("".join(render(speech, **options).split()))


def test_a_decimal_stays_on_one_line():
    cues = cues_of(("ばらつきはえー〇・四パーセントまで小さくなりました", 0, 4), threshold=1)
    assert any("〇・四" in line for cue in cues for line in cue.lines)


def test_a_written_comma_counts_as_a_given_one():
    text = "しかし私たちの新しい計画は町の人の生活を大きく変えました"
    options = {"threshold": 1, "max_lines": 1, "max_chars": 8, "punctuate": True}
    cuts = [cue.cut for cue in cues_of((text, 0, 5), **options) if cue.text.endswith("、")]
    assert set(cuts) == {"clause"}


@pytest.mark.parametrize("cap", [{"max_chars": 2.5}, {"max_lines": "2"}, {"max_seconds": None}])
def test_a_cap_of_the_wrong_type_is_named(cap):
    with pytest.raises(InputError, match=next(iter(cap))):
        cues_of(("はい", 0, 1), **cap)


def test_caps_cut_at_the_best_clause_and_label_the_cut():
    text = "資料は先週のうちに全員へ送ってあるんですけれどもまだ半分の方から返事が届いていません"
    cues = subtitles(from_segments([(text, 0, 10)]), max_chars=26, max_lines=1, threshold=1)
    assert [(cue.text, cue.forced) for cue in cues] == [(text[:24], True), (text[24:], False)]
    assert all(cue.end - cue.start <= 7 for cue in cues)
