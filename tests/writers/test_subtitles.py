import random
import re
from itertools import pairwise
from unicodedata import east_asian_width

import pytest
import srt
import webvtt
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from spacy_sbd import InputError, InputWarning, from_segments, from_words, render, subtitles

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


def shown(cues):
    return [(cue.text, cue.start, cue.end) for cue in cues]


def test_a_short_cue_extends_into_silence_or_joins_its_neighbour():
    cues = cues_of(("はい。", 0, 0.3), ("雨です。", 0.6, 1.9), ("晴れです。", 5, 5.4))
    assert shown(cues) == [("はい。\n雨です。", 0, 1.9), ("晴れです。", 5, 6)]


def test_short_gaps_close_even_after_a_cue_of_the_longest_time():
    cues = cues_of(("雨です。", 0, 2), ("曇りです。", 2.4, 9.4), ("晴れです。", 9.7, 11))
    assert [(cue.start, cue.end) for cue in cues] == [(0, 2.4), (2.4, 9.4), (9.4, 11)]


def test_a_backchannel_shares_the_screen_with_its_sentence():
    speech = from_segments(
        [("明日の会議は", 0, 2, "A"), ("はい", 1, 1.4, "B"), ("三時です", 2, 4, "A")]
    )
    (cue,) = subtitles(speech)
    assert shown([cue]) == [("-明日の会議は三時です\n-はい", 0, 4)]
    assert (cue.speaker, cue.speakers) == (None, ["A", "B"])
    assert "<v 森>-明日の会議は三時です</v>\n<v B>-はい</v>" in render(
        speech, "vtt", speakers={"A": "森"}
    )


def test_a_backchannel_in_a_long_sentence_is_shown_when_it_is_said():
    cues = cues_of((LONG[:21], 0, 4, "A"), ("うん", 1, 1.3, "B"), (LONG[21:], 4, 9, "A"))
    (cue,) = (cue for cue in cues if "うん" in cue.text)
    assert cue.start <= 1 < 1.3 <= cue.end


@pytest.mark.parametrize(
    "opening",
    [[("お", 3, 3.2), ("疲れ", 40, 40.4)], [("お疲れ", 3, 40.4)]],
    ids=["stray", "stretched"],
)
def test_an_early_word_time_does_not_move_the_cue(opening):
    words = [("終わります。", 1, 2.5), *opening, ("さまでした", 40.4, 41.2)]
    cue = subtitles(from_words(words))[-1]
    assert cue.text == "お疲れさまでした"
    assert 39 < cue.start <= 40 < 41.2 <= cue.end


def test_a_late_stop_does_not_move_the_cue():
    assert shown(cues_of(("雨", 1, 3), ("。", 30, 31))) == [("雨。", 1, 3)]


def test_a_loop_is_shown_once_and_named():
    loop = [("チャンネル登録をお願いします。", 2, 2)] * 150
    with pytest.warns(InputWarning, match="149 segments repeat .* at 00:00:02"):
        cues = cues_of(*loop, ("はい。", 4, 5), ("はい。", 5, 6))
    assert [(cue.text, cue.start) for cue in cues] == [
        (loop[0][0], 2),
        ("はい。", 4),
        ("はい。", 5),
    ]


def test_a_crowd_of_timeless_segments_does_not_push_speech_from_its_time():
    crowd = [(f"これは{number}番の幻です。", 2, 2) for number in range(150)]
    cues = cues_of(*crowd, ("本題に入ります。", 4, 6))
    assert "".join(cue.text for cue in cues).count("幻") == 150
    assert "本題" in cues[-1].text
    assert cues[-1].start == pytest.approx(4, abs=0.301)


def test_a_segment_too_short_for_its_words_runs_on_into_silence():
    cues = cues_of((LONG, 0, 1), ("以上です", 20, 21))
    assert max(cue.speed for cue in cues) < 9
    assert cues[-1].start == 20


def test_music_is_not_shown_with_speech_a_minute_later():
    assert shown(cues_of(("♬", 0, 5), ("おはよう", 70, 72))) == [("♬", 0, 5), ("おはよう", 70, 72)]


def test_latin_letters_count_half():
    assert cues_of(("それはcontainerizationの話です", 0, 3))[0].lines == [
        "それはcontainerizationの話です"
    ]


@pytest.mark.parametrize(
    "phrase",
    [
        "見直されて",
        "打ち合わせて",
        "申請して",
        "前年度に",
        "連れてきて",
        "Node.jsで",
        "『飛べ!青い鳥』で",
        "12,500円で",
        "急がなければならず",
        "来てはいけないと",
    ],
)
def test_a_phrase_that_fits_a_line_is_never_broken(phrase):
    for opening in ("", "昨日は", "先週の会議では", "去年の秋から私たちが"):
        text = f"{opening}{phrase}現場の担当者が困っていました"
        for width in (9, 11, 13):
            cues = cues_of((text, 0, 6), max_chars=width, threshold=1)
            assert any(phrase in line for cue in cues for line in cue.lines)


def test_broadcast_style_has_spaces_for_stops_and_reports_fast_cues():
    speech = [("はい、1,200円です。", 0, 4), ("「本当に。」と聞くの?", 5, 9), (LONG[:21], 10, 12)]
    with pytest.warns(InputWarning, match=r"1 of 3 cues .*\n +3  00:00:10.000 +8.4  昨日は"):
        cues = cues_of(*speech, style="broadcast", threshold=1)
    assert [cue.text for cue in cues[:2]] == ["はい 1,200円です", "「本当に」と聞くの？"]
    assert max(map(len, cues[2].lines)) <= 13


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
    with pytest.raises(InputError, match="no timed words"):
        cues_of(("。", 0, 1))
    with pytest.raises(InputError, match="max_lines is 0"):
        cues_of(("晴れです", 0, 1), max_lines=0)
    assert render("", "srt") == ""


def width(line):
    return sum(1 if east_asian_width(character) in "WFA" else 0.5 for character in line)


@pytest.mark.filterwarnings("ignore::spacy_sbd.InputWarning")
@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map("".join),
            st.floats(0, 40),
            st.floats(0, 40),
            st.sampled_from("AB"),
        ),
        max_size=5,
        unique_by=lambda segment: segment[0],
    ),
    st.integers(1, 30),
    st.integers(1, 3),
    st.sampled_from([0.5, 3, 7]),
    st.booleans(),
    st.sampled_from(["plain", "broadcast"]),
)
def test_cues_keep_every_cap_and_every_character(segments, chars, lines, seconds, tidy, style):
    speech, options = from_segments(segments), {"punctuate": tidy, "drop_fillers": tidy}
    assume(speech.text.strip("。") or not segments)
    limits = {"max_chars": chars, "max_lines": lines, "max_seconds": seconds}
    cues = subtitles(speech, style=style, **limits, **options)
    for cue in cues:
        assert 0 < len(cue.lines) <= lines
        assert all(0 < width(line) <= chars for line in cue.lines)
        assert 0 < cue.end - cue.start <= seconds + 0.001
    assert all(a.end == b.start or a.end + 0.5 < b.start for a, b in pairwise(cues))
    added = r"[\s-]" if style == "plain" else r"[\s、。-]"
    texts = "".join(cue.text for cue in cues), render(speech, **options)
    assert sorted(re.sub(added, "", texts[0])) == sorted(re.sub(added, "", texts[1]))


@pytest.mark.parametrize("seed", range(8))
def test_a_conversation_is_on_screen_while_it_is_spoken(seed):
    rng, time, segments = random.Random(seed), 0.0, []
    for number in range(100, 160):
        text = rng.choice([f"{number}。", f"{number}番です。", f"{number}の件は{LONG[:21]}、"])
        seconds = 0.14 * len(text)
        segments.append((text, time, time + seconds, rng.choice("AAB")))
        time += seconds + rng.choice([0, 0, 0.2, 0.6, 3, 40])
    cues = cues_of(*segments)
    assert min(cue.end - cue.start for cue in cues) >= 0.8
    for text, start, _, _ in segments:
        (cue,) = (cue for cue in cues if text[:3] in cue.text)
        assert cue.start - 0.301 <= start < cue.end + 0.301


def test_a_decimal_stays_on_one_line():
    cues = cues_of(("ばらつきはえー〇・四パーセントまで小さくなりました", 0, 4), threshold=1)
    assert any("〇・四" in line for cue in cues for line in cue.lines)


def test_a_written_comma_counts_as_a_given_one():
    text = "しかし私たちの新しい計画は町の人の生活を大きく変えました"
    options = {"threshold": 1, "max_lines": 1, "max_chars": 8, "punctuate": True}
    cuts = [cue.cut for cue in cues_of((text, 0, 5), **options) if cue.text.endswith("、")]
    assert set(cuts) == {"clause"}


@pytest.mark.parametrize(
    "cap", [{"max_chars": 2.5}, {"max_lines": "2"}, {"max_seconds": None}, {"style": "tv"}]
)
def test_a_cap_of_the_wrong_type_is_named(cap):
    with pytest.raises(InputError, match=next(iter(cap))):
        cues_of(("はい", 0, 1), **cap)


def test_caps_cut_at_the_best_clause_and_label_the_cut():
    text = "資料は先週のうちに全員へ送ってあるんですけれどもまだ半分の方から返事が届いていません"
    cues = subtitles(from_segments([(text, 0, 10)]), max_chars=26, max_lines=1, threshold=1)
    assert [(cue.text, cue.forced) for cue in cues] == [(text[:24], True), (text[24:], False)]
    assert all(cue.end - cue.start <= 7 for cue in cues)
