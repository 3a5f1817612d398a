"""Other ways to write times and speakers, and prose that only looks like them."""

import pytest
from numpy import isnan

from spacy_sbd import InputWarning
from spacy_sbd.readers.dispatch import read_bytes
from spacy_sbd.transcript.characters import spoken_only
from spacy_sbd.transcript.transcript import Break
from tests.readers.test_per_file import srt, turns

pytestmark = pytest.mark.filterwarnings(
    "error::spacy_sbd.InputWarning", "ignore:.*集合.*keep their times as text"
)


def rows(transcript):
    starts = [None if isnan(start) else start for start in transcript.starts]
    return list(zip(transcript.speakers, transcript.texts, starts, strict=True))


def both(line):
    return line.format("話者1", "始めます", 3, 4) + line.format("話者2", "賛成です", 7, 8)


@pytest.mark.parametrize(
    "line",
    [
        "{0}\n00:0{2}\n{1}\n\n",
        "{0} [00:0{2} - 00:0{3}]\n{1}\n",
        "{0} ({2}.0s - {3}.0s): {1}\n",
        "[{0}] 00:00:0{2}.000 --> 00:00:0{3}.000 {1}\n",
        "{0}　０：０{2}\n{1}\n",
        "00:00:0{2} {0} {1}\n",
        "0:0:{2}.0 --> 0:0:{3}.0\n<v {0}>{1}</v>\n\n",
        "00:00:0{2}\t{0}\t{1}\n",
        "{2}.0\t{3}.0\t{0}\t{1}\n",
        "{0}\t{2}\t{3}\t{1}\n",
        '{{"text": "{0}：{1}", "start": {2}, "stop": {3}}}\n',
    ],
)
def test_layouts_with_speakers(load, line):
    assert rows(load(both(line))) == [("話者1", "始めます", 3), ("話者2", "賛成です", 7)]


@pytest.mark.parametrize(
    "line",
    [
        "Transcript: [{2}.0 --> {3}.0]  {1}\n",
        "[{2} -> {3}] {1}\n",
        "[  {2}.00s ->   {3}.00s] {1}\n",
        "[{2}000ms -> {3}000ms] {1}\n",
        "[{2}000.0 -> {3}000.0] {1}\n",
        '{{"text": "{1}", "start": {2}000, "end": {2}000}}\n',
        "0:0{2}{2} 秒{1}\n",
        "0:0{2}\n{2} 秒\n{1}\n",
        "[00:0{2}.00]<00:0{2}.00>{1}\n",
        "lib/run.py:9: UserWarning: no GPU\n[00:0{2}.000 --> 00:0{3}.000] \x1b[32m{1}\x1b[0m\n",
        '{{"text": "始", "is_final": false}}\n{{"text": "{1}", "start": {2}}}\n',
    ],
)
def test_layouts_without_speakers(load, line):
    assert rows(load(both(line))) == [(None, "始めます", 3), (None, "賛成です", 7)]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("name,start,end,speaker,text", "x,{2},{3},{0},{1}"),
        ("タイムスタンプ,話し手,発言内容", "0:0{2},{0},{1}"),
        ("from_ms,to_ms,text", "{2}000,{3}000,{0}：{1}"),
    ],
)
def test_headers(load, header, line):
    transcript = load(f"{header}\n" + both(line + "\n"))
    assert rows(transcript) == [("話者1", "始めます", 3), ("話者2", "賛成です", 7)]


def test_a_column_that_may_hold_speakers_is_named(load):
    with pytest.warns(InputWarning, match="left out: 担当"):
        load("start,end,担当,text\n1,2,林,はい\n")


def test_a_comma_in_the_text_shifts_no_column(load):
    assert turns(load("start,text,speaker\n1,はい,どうぞ,林\n")) == [("林", "はい,どうぞ")]


@pytest.mark.parametrize(
    "text",
    [
        "10:32 に集まります",
        "10:30 集合です\n11:00 出発します",
        "集合 9:30\n駅前です\n出発 10:00\nバスです",
        "結果は\n3:2\nで勝ちました",
        "1.0 -> 2.0 に上がりました",
        "1,000,円です\n2,000,円でした",
        "気温 10.5-12.5 度\n湿度 40.0-50.0 です",
        "注意：滑ります\n" + "続きです\n" * 9 + "注意：止まります",
        "手順1：切ります\n手順2：焼きます",
        "（注）税込みです\n（注）送料は別です",
        "こんにちは\n晴れです\n\nこんにちは\n雨です",
        "昨日は山田さん\nと会いました\n\n今日は先生\nと会います",
    ],
)
def test_prose_stays_whole(load, text):
    transcript = load(text)
    assert spoken_only(transcript.text) == spoken_only(text)
    assert (transcript.timing, transcript.has_speakers) == ("none", False)


def test_where_every_cue_has_a_name_it_may_read_like_a_phrase(load):
    names = ["このは", "林 一郎", "ゆうた@開発です", "Wow! 星野"]
    assert load(srt(*(f"{name}: 賛成です" for name in names))).speakers == tuple(names)


def test_names_recur_between_long_turns(load):
    transcript = load(
        "".join(f"{name}：はい\n" + "続きです\n" * 6 for name in ["ぽち", "みけ"] * 2)
    )
    assert transcript.speakers == (("ぽち",) * 7 + ("みけ",) * 7) * 2


def test_a_voice_is_not_overruled_by_a_heading(load):
    transcript = load(srt("<v 林>注意：滑ります", "<v 森>注意：止まります", "はい"))
    assert turns(transcript) == [
        ("林", "注意：滑ります"),
        ("森", "注意：止まります"),
        (None, "はい"),
    ]


def test_two_speakers_on_a_line(load):
    transcript = load(srt("（姉）行くよ　（弟）待って", "（母の声）傘は"))
    assert turns(transcript) == [("姉", "行くよ"), ("弟", "待って"), ("母の声", "傘は")]


@pytest.mark.parametrize(
    "content",
    [
        srt("- 行くよ - 待って"),
        srt("行くよ>>待って"),
        srt("行くよ [SPEAKER_TURN]", "待って"),
        "[00:00.000 --> 00:02.000] 行くよ [SPEAKER_TURN]\n[00:02.000 --> 00:04.000] 待って",
    ],
)
def test_turns_with_no_name(load, content):
    transcript = load(content)
    assert transcript.texts == ["行くよ", "待って"]
    assert transcript.breaks[1] & Break.TURN


def test_speech_is_not_taken_for_a_notice_or_a_stamp(load):
    transcript = load(
        "林 0:01\nでは文字起こしを開始しました\n森 0:05\n集合は\n10:30\n林 0:09\nはい"
    )
    assert transcript.text == "では文字起こしを開始しました集合は10:30はい"


def test_markdown_headings_are_no_speakers(load):
    with pytest.warns(InputWarning, match="title: '## 導入 / ## 本題：雨'"):
        transcript = load("## 導入\n**林:** はい\n\n## 本題：雨\n**森:** ええ\n\n**林:** では\n")
    assert turns(transcript) == [("林", "はい"), ("森", "ええ"), ("林", "では")]


def test_a_refrain_is_sung_at_each_of_its_times(load):
    transcript = load("[ti:a]\n[00:01.00][00:09.00]春よ\n[00:05.00]来い\n")
    assert rows(transcript) == [(None, "春よ", 1), (None, "来い", 5), (None, "春よ", 9)]


def test_captions_go_on_past_midnight(load):
    assert load("[林] 23:59:55\nはい\n\n[森] 00:00:05\nええ\n").starts.tolist() == [86395, 86405]


def test_three_lines_may_roll(load):
    assert load(srt("春", "春\n夏", "春\n夏\n秋", "夏\n秋\n冬")).text == "春夏秋冬"


def test_joined_webvtt_files_keep_no_header(load):
    assert load(("WEBVTT\n\n" + srt("はい").replace(",", ".")) * 2).text == "はいはい"
    assert load("WEBVTT\n\n00:01.000 --> 00:02.000\nWebVTTの話\n").text == "WebVTTの話"


def test_results_that_each_start_from_zero_are_recordings():
    line = '{"text": "はい", "tokens": ["は", "い"], "timestamps": [0.2, 0.4]}\n'
    found = read_bytes(line.encode() * 2, source="a.jsonl")
    assert [each.starts.tolist() for each in found] == [[0.2, 0.4]] * 2


def test_a_live_log_may_open_with_provisional_words(load):
    tokens = [{"text": "は", "start_ms": 5, "is_final": False}, {"text": "はい", "start_ms": 500}]
    assert rows(load([{"tokens": [token]} for token in tokens])) == [(None, "はい", 0.5)]


def test_a_ctm_may_be_in_milliseconds(load):
    assert load("a 1 500 300 今日\na 1 900 300 です\n", "a.ctm").starts.tolist() == [0.5, 0.9]


def test_what_timed_text_repeats_was_said_again(load):
    transcript = load("林 10:05\nはい\n森 10:10\nはい\nどうも\n林 10:15\nどうも\n5 分\n")
    assert (transcript.text, transcript.starts[0]) == ("はいはいどうもどうも5分", 605)


def test_a_name_may_end_like_a_sound(load):
    assert load("佐藤花音：はい\n林：ええ\n" * 2).speakers == ("佐藤花音", "林") * 2


def test_a_result_that_only_marks_a_change_is_no_word(load):
    word = {"start_time": 1, "alternatives": [{"content": "はい", "speaker": "S1"}]}
    assert rows(load({"results": [word, {"type": "speaker_change"}]})) == [("S1", "はい", 1)]
