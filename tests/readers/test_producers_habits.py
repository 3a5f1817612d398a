"""What recognisers do to Japanese text, from the file to its sentences."""

import spacy_sbd
from spacy_sbd import split
from tests.speech import SENTENCES, TEXT, texts, timed, vosk


def test_spaces_between_all_characters_change_nothing(read_saved):
    speech = read_saved({"segments": [{"text": " ".join(TEXT), "start": 0, "end": 29}]})
    assert texts(speech) == texts(TEXT) == SENTENCES


def test_cues_are_joined_and_a_cut_inside_one_is_estimated(read_saved):
    first, second = split(
        read_saved(
            "1\n00:00:01,000 --> 00:00:03,000\n電車かある\n\n"
            "2\n00:00:03,000 --> 00:00:08,000\nいはバスで行きます明日は休みです\n"
        )
    )
    assert (first.text, first.start, first.start_estimated) == (
        "電車かあるいはバスで行きます",
        1,
        False,
    )
    assert 3 < first.end <= second.start < second.end == 8
    assert (first.end_estimated, second.start_estimated, second.end_estimated) == (
        True,
        True,
        False,
    )


def test_untimed_words_keep_their_text_and_invent_no_pause(bundled, read_saved):
    words = [{"word": "3"}, *timed("月 に", start=1), {"word": "20"}, *timed("人 来 ます", start=3)]
    segments = [
        {"text": "3月に20人来ます。", "start": 0.5, "end": 4, "words": words},
        {"text": "受付は9時です。", "start": 5, "end": 6, "words": []},
        {
            "text": "部屋は101",
            "start": 7,
            "end": 9,
            "words": [*timed("部屋 は", start=7), {"word": "101"}],
        },
    ]
    speech = read_saved({"segments": segments})
    assert texts(speech) == [segment["text"] for segment in segments]
    doc = bundled(spacy_sbd.to_doc(bundled, speech))
    assert not any(t._.sbd_pause for t in doc if t.text in ("月", "20", "人", "101"))


def test_a_character_split_over_two_tokens_is_restored(read_saved):
    parts = ["晴".encode()[:2], "晴".encode()[2:], "れです".encode()]
    tokens = b",".join(
        b'{"text":"%s","offsets":{"from":%d,"to":%d}}' % (part, at * 300, at * 300 + 300)
        for at, part in enumerate(parts)
    )
    head = '{"transcription":[{"offsets":{"from":0,"to":900},"text":"晴れです","tokens":['
    assert texts(read_saved(head.encode() + tokens + b"]}]}")) == ["晴れです"]


def test_vosk_comes_out_unspaced_and_punctuated(read_saved):
    speech = read_saved(vosk("new york に 行き まし た 明日 は 休み です"))
    assert texts(speech) == ["new yorkに行きました", "明日は休みです"]
    assert [text[-1] for text in texts(speech, punctuate=True)] == ["。", "。"]


def test_timed_characters_are_aligned_with_the_displayed_text(read_saved):
    lexical = "番号は三二一です明日は休みです"
    words = [
        {"Word": char, "Offset": at * 2_000_000, "Duration": 2_000_000}
        for at, char in enumerate(lexical)
    ]
    best = {"Lexical": lexical, "Display": "番号は321です。明日は休みです。", "Words": words}
    result = {"RecognitionStatus": "Success", "Offset": 0, "Duration": 30_000_000, "NBest": [best]}
    assert [(s.text, s.start, s.end) for s in split(read_saved(result))] == [
        ("番号は321です。", 0, 1.6),
        ("明日は休みです。", 1.6, 3),
    ]


def test_a_mark_on_the_next_word_goes_to_the_earlier_sentence(read_saved):
    words = timed("終わり ます 。次 は 質問 です", {"。次": 1})
    best = {"transcript": "".join(word["word"] for word in words), "words": words}
    found = split(read_saved({"metadata": {}, "results": {"channels": [{"alternatives": [best]}]}}))
    assert [(s.text, s.start, s.end) for s in found] == [
        ("終わります。", 0, 0.6),
        ("次は質問です", 1.6, 2.8),
    ]


def test_rolling_captions_give_each_word_once(read_saved):
    found = split(
        read_saved(
            "WEBVTT\nKind: captions\nLanguage: ja\n\n"
            "00:00:00.000 --> 00:00:02.000 align:start position:0%\n \n"
            "はい<00:00:00.400><c>はい</c><00:00:00.800><c>始めます</c>\n\n"
            "00:00:02.000 --> 00:00:02.010 align:start position:0%\nはいはい始めます\n \n\n"
            "00:00:02.010 --> 00:00:04.000 align:start position:0%\nはいはい始めます\n"
            "今日は<00:00:02.600><c>晴れです</c>\n"
        )
    )
    assert "".join(sentence.text for sentence in found) == "はいはい始めます今日は晴れです"
    assert (found[-1].text, found[-1].start) == ("今日は晴れです", 2.01)
