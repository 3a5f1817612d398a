"""What is decided once per file: speakers, the unit of time, the order, and the encoding."""

import json

import pytest
from numpy.testing import assert_allclose

import spacy_sbd
from spacy_sbd import InputError, InputWarning, Stream, split
from spacy_sbd.readers.dispatch import read_bytes
from spacy_sbd.transcript import dictionary
from tests.readers.layouts import clock, elan


def srt(*cues):
    """Cues are texts, two seconds apart, or (text, start, end)."""
    timed = [(c, 2 * n, 2 * n + 1) if isinstance(c, str) else c for n, c in enumerate(cues)]
    return "".join(
        f"{n}\n{clock(start, ',')} --> {clock(end, ',')}\n{text}\n\n"
        for n, (text, start, end) in enumerate(timed, 1)
    )


def turns(transcript):
    return list(zip(transcript.speakers, transcript.texts, strict=True))


def test_names_that_label_every_cue_need_not_recur(load):
    names = ["ほしの ゆめ", "経理", "【開発】星野", "Hoshino, Y. (Acme Inc.)", "会議室B"]
    transcript = load(srt(*(f"{name}: 賛成です" for name in names)))
    assert turns(transcript) == [(name, "賛成です") for name in names]
    assert transcript.exact_speakers


def test_a_cue_without_a_name_is_nobodys_where_every_cue_has_one(load):
    transcript = load(srt("星野: はい", "星野: では", "林: ええ", "林: どうぞ", "反対です"))
    assert transcript.speakers == ("星野", "星野", "林", "林", None)


def test_a_doubtful_label_stays_and_is_not_credited(load):
    with pytest.warns(InputWarning, match="^talk: .*納期"):
        transcript = load("星野：連絡です\n納期：月末です\n林：了解です")
    assert turns(transcript) == [("星野", "連絡です"), (None, "納期：月末です"), ("林", "了解です")]


def test_a_sound_is_no_speaker(load):
    transcript = load(srt("（兄）遅いよ", "（雷の音）", "怖いね", "（妹）\n待って"))
    assert turns(transcript) == [
        ("兄", "遅いよ"),
        (None, "（雷の音）"),
        (None, "怖いね"),
        ("妹", "待って"),
    ]


def test_a_diarisers_numbers_are_not_exact(load):
    transcript = load(srt("(speaker 0)はい", "[SPEAKER_01] ええ"))
    assert (transcript.speakers, transcript.exact_speakers) == (("speaker 0", "SPEAKER_01"), False)


@pytest.mark.parametrize("mark", ["- ", "-", "&gt;&gt; ", "・"])
def test_a_mark_opens_a_sentence(load, mark):
    found = split(load(srt("それで駅の", f"{mark}近くの\n{mark}店です")))
    assert [(s.text, s.start) for s in found[:2]] == [("それで駅の", 0), ("近くの", 2)]
    assert found[2].text == "店です"


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("-3度です", "-3度です"),
        ("・・・そうか", "・・・そうか"),
        ("x<b なら y>z", "x<b なら y>z"),
        ("5 -> 8 です", "5 -> 8 です"),
        ("明日 本を　返す", "明日 本を　返す"),
        ("[BLANK_AUDIO]それで→", "それで"),
    ],
)
def test_what_a_cue_keeps(load, cue, text):
    assert load(srt(cue)).text == text


def test_a_reading_stays_with_its_word(load):
    text = "明後日（あさって）は展覧会（てんらんかい）があります"
    assert [s.text for s in split(load(srt(text)), threshold=0.2) if s.text[0] == "（"] == []


def test_no_space_is_removed_that_would_give_another_reading(load):
    assert load("今 日本 の 東京 大学 に い ます").text == "今 日本の東京大学にいます"
    assert load("そうなんですよ毎年 中止になっていて").text == "そうなんですよ毎年 中止になっていて"


def test_listed_words_keep_numbers_and_signs(load):
    words = [{"word": w} for w in ["約", "2", ",", "500", "個", "の", "12", "%"]]
    assert load(words).text == "約2,500個の12%"
    assert load("r A 0.0 0.5 A+判定\nr A 0.5 0.2 だ+助動詞/終止形\n").text == "A+判定だ"


def test_a_segment_emptied_by_hand_stays_empty(load):
    words = [{"word": "ご視聴", "start": 2, "end": 3}]
    assert load({"segments": [{"text": "以上"}, {"text": "", "words": words}]}).text == "以上"


def test_a_line_that_youtube_holds_is_read_once(load):
    cues = [" \n雪<00:00:00.400><c>です</c>", "雪です\n ", " \n ", " \n寒い<00:00:06.400><c>ね</c>"]
    assert load("WEBVTT\n\n" + srt(*cues).replace(",", ".")).text == "雪です寒いね"


def test_karaoke_with_spaced_letters_is_read_once(load):
    transcript = load(srt("<u>さ</u> む い", "さむい", "さ <u>む</u> い", "さ む <u>い</u>"))
    assert (transcript.text, transcript.starts.size) == ("さむい", 3)


def test_a_cue_inside_another_keeps_its_span(load):
    cues = [
        ("会場は駅前に決まりました。地図はあとで送ります。", 0, 9),
        ("へえ", 1, 2),
        ("以上です", 9, 10),
    ]
    transcript = load(srt(*cues))
    found = split(transcript)
    assert [s.text for s in found][1:] == ["へえ", "地図はあとで送ります。", "以上です"]
    assert (found[0].start, found[1].start, found[1].end, found[2].end) == (0, 1, 2, 9)
    shown = spacy_sbd.subtitles(transcript)
    assert [cue.start for cue in shown] == sorted(cue.start for cue in shown)


def test_ends_that_always_overlap_are_only_display_times(load):
    transcript = load(srt(*(("それで", n, n + 1.8) for n in range(6))))
    assert_allclose(transcript.ends, [1, 2, 3, 4, 5, 6.8])


def test_late_cues_go_to_their_times(load):
    times = {"あ": 1, "う": 20, "お": 40, "か": 50, "い": 12, "え": 30}
    assert load(srt(*((text, at, at + 2) for text, at in times.items()))).text == "あいうえおか"


def test_a_clock_that_restarts_opens_a_recording():
    cues = [("前", at, at + 2) for at in (2, 300, 900)] + [("後", at, at + 2) for at in (5, 70)]
    with pytest.warns(InputWarning, match="2 recordings"):
        first, second = read_bytes(srt(*cues).encode(), source="a.srt")
    assert (first.text, second.text, second.recording, second.starts[0]) == (
        "前前前",
        "後後",
        "2",
        5,
    )


def test_a_doubtful_unit_is_named_and_can_be_given():
    data = "start,end,text\n100,200,こんにちは\n".encode()
    with pytest.warns(InputWarning, match="--time-unit"):
        read_bytes(data, source="a.csv")
    assert read_bytes(data, source="a.csv", time_unit="cs")[0].ends == [2]


def test_fields_that_cannot_be_used_are_named(load):
    with pytest.warns(InputWarning) as caught:
        load({"segments": [{"text": "はい", "begin_sec": 1, "talker": "A"}]})
    assert ["begin_sec" in str(caught[0].message), "talker" in str(caught[1].message)] == [True] * 2


def test_speech_never_gives_nothing_in_silence(load):
    with pytest.raises(InputError, match="no final speech"):
        load({"partial": "こんにちは"})


def test_two_tiers_may_share_their_intervals():
    rows = {"客": "切符をください", "駅員": "どちらまでですか", "評価": "丁寧だ"}
    data = elan([(who, 1, 5, [(text, 1, 5)]) for who, text in rows.items()]).encode()
    with pytest.warns(InputWarning, match="left out.*評価"):
        assert read_bytes(data, source="a.eaf")[0].speakers == ("客", "駅員")
    assert read_bytes(data, source="a.eaf", tiers=["評価"])[0].text == "丁寧だ"
    with pytest.raises(InputError, match="Choose from"):
        read_bytes(data, source="a.eaf", tiers=["車掌"])


@pytest.mark.parametrize("encoding", ["euc_jp", "iso2022_jp"])
def test_older_encodings(load, encoding):
    assert load("はい、そうします".encode(encoding)).text == "はい、そうします"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("それでは始めます".encode()[:-1], "broken bytes"),
        ("今日は晴れです".encode()[:-1], "broken bytes"),
        ("はいそうですね".encode("euc_jp")[:-1], "broken bytes"),
        ("それでは始めます".encode("iso2022_jp")[:-4], "broken bytes"),
        ("ｱｲｳｴ".encode("cp932"), "--encoding"),
        ("♪♪♪".encode("cp932"), "--encoding"),
        (b"PK\x03\x04word/document.xml", r"\.vtt"),
    ],
)
def test_bytes_that_cannot_be_read(load, data, cause):
    with pytest.raises(InputError, match=cause):
        load(data)


def test_an_encoding_can_be_given():
    assert read_bytes("ｱｲｳｴ".encode("cp932"), source="a", encoding="cp932")[0].text == "ｱｲｳｴ"


def test_a_sentence_is_traced_to_the_callers_string():
    text = "\n星野： 星野です。\r\nよろしく　お願いします。\n\n林：はい。"
    found = split(text)
    assert [text[s.start_char : s.end_char] for s in found] == [
        "星野です。",
        "よろしく　お願いします。",
        "はい。",
    ]


def test_a_stream_agrees_on_overlaps():
    rows = []
    for at in range(0, 200, 10):
        rows += [("昨日は駅まで", at, at + 3, "A"), ("うん", at + 1, at + 2, "B")]
        rows += [("歩きました。", at + 3, at + 6, "A"), ("遠かったでしょう。", at + 5, at + 8, "B")]
    stream = Stream()
    found = [s for row in rows for s in stream.feed(spacy_sbd.from_segments([row]))]
    assert found + stream.flush() == split(spacy_sbd.from_segments(rows))


@pytest.mark.parametrize(
    "texts", [[" New", " Yo", "r", "k", "er", "s", "です"], ["OK", "I", "do", "です"]]
)
def test_a_stream_agrees_on_latin_spaces(texts):
    words, stream = [(text, at, at + 1) for at, text in enumerate(texts)], Stream()
    found = [s for word in words for s in stream.feed([word])] + stream.flush()
    assert found == split(spacy_sbd.from_words(words))


def test_a_dictionary_that_does_not_fit_gives_one_line(monkeypatch):
    import sudachipy

    def refuse():
        raise sudachipy.errors.SudachiError("Invalid header")

    monkeypatch.setattr(sudachipy, "Dictionary", refuse)
    with pytest.raises(InputError, match="pip install"):
        dictionary.sudachi_dictionary.__wrapped__()


def test_a_dated_title_is_no_speaker(load):
    with pytest.warns(InputWarning, match="title: '朝会 / 2025/04/01 9:00'"):
        transcript = load("朝会\n2025/04/01 9:00\n\n林 いろは  0:02\nはい\n\n星野  0:05\nでは\n")
    assert turns(transcript) == [("林 いろは", "はい"), ("星野", "では")]


def test_prose_with_clock_times_is_not_timed_text(load):
    text = "集合は 9:30\n出発は 10:00\nです"
    assert load(json.dumps({"transcript": text})).timing == "none"
