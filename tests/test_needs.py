"""Twenty things that users of Japanese recognisers have asked for, each from end to end."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_sbd
from spacy_sbd import InputError, Stream, from_segments, from_words, split, subtitles

SENTENCES = ["今日は会議がありました", "明日は休みです"]
TEXT = "".join(SENTENCES)


@pytest.fixture(scope="module")
def nlp():
    return spacy_sbd.load()


@pytest.fixture
def read(tmp_path):
    def read(content):
        if isinstance(content, dict):
            content = json.dumps(content, ensure_ascii=False)
        path = tmp_path / "talk"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return spacy_sbd.read(path)

    return read


def texts(speech, **options):
    return [sentence.text for sentence in split(speech, **options)]


def timed(words, pauses=None, start=0.0):
    """Words of 0.3 s, with the given pause before some."""
    rows = []
    for word in words.split():
        start += (pauses or {}).get(word, 0)
        rows.append({"word": word, "start": round(start, 2), "end": round(start + 0.3, 2)})
        start += 0.3
    return rows


def vosk(words):
    return {"result": [{**word, "conf": 1.0} for word in timed(words)], "text": words}


def test_01_abutting_segments_become_one_sentence():
    phrases = [
        "本日は",
        "来年度の",
        "予算の",
        "配分について",
        "担当の",
        "部署から",
        "詳しく",
        "ご説明します",
    ]
    (sentence,) = split(from_segments((text, at, at + 1) for at, text in enumerate(phrases)))
    assert (sentence.text, sentence.start, sentence.end) == ("".join(phrases), 0, 8)


def test_02_spaces_between_all_characters_change_nothing(read):
    speech = read({"segments": [{"text": " ".join(TEXT), "start": 0, "end": 29}]})
    assert texts(speech) == texts(TEXT) == SENTENCES


def test_03_cues_are_joined_and_a_cut_inside_one_is_estimated(read):
    first, second = split(
        read(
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


def test_04_a_space_is_evidence_but_not_beside_latin_or_from_vosk(nlp, read):
    def whisper(text):
        return read({"segments": [{"text": text, "start": 0, "end": 5}]})

    def scores(speech):
        return {t.idx: t._.sbd_score for t in nlp(spacy_sbd.to_doc(nlp, speech))}

    spaced = "明日は朝から駅前の店に行く 友達も一緒に来る"
    assert scores(whisper(spaced))[13] > scores(whisper(spaced.replace(" ", "")))[13]
    assert scores(whisper("今日は Python を使う")) == scores(whisper("今日はPythonを使う"))
    words = "明日 は 店 に 行く 友達 も 来る"
    assert scores(read(vosk(words))) == scores(from_words(timed(words)))


def test_05_caps_cut_at_the_best_clause_and_label_the_cut():
    text = "資料は先週のうちに全員へ送ってあるんですけれどもまだ半分の方から返事が届いていません"
    cues = subtitles(from_segments([(text, 0, 10)]), max_chars=26, max_lines=1, threshold=1)
    assert [(cue.text, cue.forced) for cue in cues] == [(text[:24], True), (text[24:], False)]
    assert all(cue.end - cue.start <= 7 for cue in cues)


def test_06_a_long_hesitation_does_not_end_a_sentence():
    pauses = {"田中": 1.5, "えー": 1.2, "資料": 2.0, "作る": 1.5}
    words = timed("今日 は 田中 さん が えー 資料 を 作る 予定 です", pauses)
    by_pauses = 1 + sum(b["start"] - a["end"] > 0.5 for a, b in pairwise(words))
    assert (len(split(words)), by_pauses) == (1, 5)


def test_07_speakers_part_sentences_and_a_backchannel_follows_its_host(read):
    words = [
        *({**word, "speaker": "A"} for word in timed("明日 の 会議 は")),
        {"word": "はい", "start": 1.0, "end": 1.2, "speaker": "B"},
        *({**word, "speaker": "A"} for word in timed("三時 から です", start=1.25)),
        *({**word, "speaker": "B"} for word in timed("分かり まし た", start=3)),
    ]
    speech = read({"segments": [{"text": "".join(w["word"] for w in words), "words": words}]})
    found = split(speech)
    assert [(s.speaker, s.text) for s in found] == [
        ("A", "明日の会議は三時からです"),
        ("B", "はい"),
        ("B", "分かりました"),
    ]
    assert all(speech.text[s.start_char : s.end_char] == s.text for s in found[1:])


def test_08_untimed_words_keep_their_text_and_invent_no_pause(nlp, read):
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
    speech = read({"segments": segments})
    assert texts(speech) == [segment["text"] for segment in segments]
    doc = nlp(spacy_sbd.to_doc(nlp, speech))
    assert not any(t._.sbd_pause for t in doc if t.text in ("月", "20", "人", "101"))


def test_09_a_character_split_over_two_tokens_is_restored(read):
    parts = ["晴".encode()[:2], "晴".encode()[2:], "れです".encode()]
    tokens = b",".join(
        b'{"text":"%s","offsets":{"from":%d,"to":%d}}' % (part, at * 300, at * 300 + 300)
        for at, part in enumerate(parts)
    )
    head = '{"transcription":[{"offsets":{"from":0,"to":900},"text":"晴れです","tokens":['
    assert texts(read(head.encode() + tokens + b"]}]}")) == ["晴れです"]


def test_10_vosk_comes_out_unspaced_and_punctuated(read):
    speech = read(vosk("new york に 行き まし た 明日 は 休み です"))
    assert texts(speech) == ["new yorkに行きました", "明日は休みです"]
    assert [text[-1] for text in texts(speech, punctuate=True)] == ["。", "。"]


def test_11_timed_characters_are_aligned_with_the_displayed_text(read):
    lexical = "番号は三二一です明日は休みです"
    words = [
        {"Word": char, "Offset": at * 2_000_000, "Duration": 2_000_000}
        for at, char in enumerate(lexical)
    ]
    best = {"Lexical": lexical, "Display": "番号は321です。明日は休みです。", "Words": words}
    result = {"RecognitionStatus": "Success", "Offset": 0, "Duration": 30_000_000, "NBest": [best]}
    assert [(s.text, s.start, s.end) for s in split(read(result))] == [
        ("番号は321です。", 0, 1.6),
        ("明日は休みです。", 1.6, 3),
    ]


def test_12_a_mark_on_the_next_word_goes_to_the_earlier_sentence(read):
    words = timed("終わり ます 。次 は 質問 です", {"。次": 1})
    best = {"transcript": "".join(word["word"] for word in words), "words": words}
    found = split(read({"metadata": {}, "results": {"channels": [{"alternatives": [best]}]}}))
    assert [(s.text, s.start, s.end) for s in found] == [
        ("終わります。", 0, 0.6),
        ("次は質問です", 1.6, 2.8),
    ]


def test_13_rolling_captions_give_each_word_once(read):
    found = split(
        read(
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


def test_14_hundreds_of_repeats_are_all_kept():
    thanks = "ご視聴ありがとうございました"
    assert texts(from_segments((thanks, at * 2, at * 2 + 2) for at in range(600))) == [thanks] * 600


def test_15_three_hours_without_a_mark(nlp, tmp_path):
    text, expected = TEXT * 3600, SENTENCES * 3600
    assert [sentence.text for sentence in spacy_sbd.sentences(nlp(text))] == expected
    assert texts("会議は終わりました" + text)[1:] == expected  # every chunk now falls elsewhere
    (path := tmp_path / "long.txt").write_text(text, "utf-8")
    output = subprocess.check_output([sys.executable, "-m", "spacy_sbd", "split", path])
    assert output.decode().split() == expected


def test_16_eight_threads_give_the_serial_result(nlp):
    talks = [f"{number}番の方どうぞ{TEXT * number}" for number in range(48)]

    def both_ways(text):
        return spacy_sbd.sentences(nlp(text)), split(text, punctuate=True)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(both_ways, talks)) == list(map(both_ways, talks))


def test_17_results_survive_pickle_disk_docbin_and_spawn(nlp, tmp_path, monkeypatch):
    speech = from_words(timed("今日 は 会議 が あり まし た 明日 は 休み です", {"明日": 0.8}))
    expected = split(speech)
    nlp.to_disk(tmp_path)
    for copy in (pickle.loads(pickle.dumps(nlp)), spacy_sbd.load(tmp_path)):
        assert split(speech, nlp=copy) == expected
    stored = DocBin(docs=[nlp(spacy_sbd.to_doc(nlp, speech))], store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    docs += nlp.pipe([spacy_sbd.to_doc(nlp, speech) for _ in range(2)], n_process=2, batch_size=1)
    assert list(map(spacy_sbd.sentences, docs)) == [expected] * 3


def test_18_the_parser_keeps_our_sentences_and_the_wrong_order_is_explained():
    ginza = spacy_sbd.add_to(spacy.load("ja_ginza"))
    doc = ginza(TEXT)
    assert doc.has_annotation("DEP")
    assert [sentence.text for sentence in doc.sents] == SENTENCES
    ginza.remove_pipe("sbd_svm")
    ginza.add_pipe("sbd_svm")
    with pytest.raises(InputError, match="before='parser'"):
        ginza(TEXT)


def test_19_given_tokens_boundaries_quotations_and_tiny_inputs(nlp):
    words = ["今日は", "会議が", "ありました", "明日は", "休みです"]
    doc = nlp(Doc(nlp.vocab, words, [False] * 5, sent_starts=[True, True, None, False, None]))
    assert [token.text for token in doc] == words
    assert [sentence.text for sentence in doc.sents] == ["今日は", TEXT[3:]]
    quotation = "「今日は晴れです。昨日は降りました」と話していました"
    assert [texts(text) for text in (quotation, "", "はい", "えー")] == [
        [quotation],
        [],
        ["はい"],
        ["えー"],
    ]


def test_20_a_stream_is_prompt_final_and_equal_to_batch():
    text, stream, found = TEXT * 40, Stream(), []
    for fed, character in enumerate(text, 1):
        found += stream.feed(character)
        assert fed - (found[-1].end_char if found else 0) < 50
    assert found + stream.flush() == split(text)
