"""Segment edges, spaces, pauses and speakers inform the model, and do not rule it."""

from itertools import pairwise

import spacy_sbd
from spacy_sbd import from_segments, from_words, split
from tests.speech import timed, vosk


def test_abutting_segments_become_one_sentence():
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


def test_a_space_is_evidence_but_not_beside_latin_or_from_vosk(bundled, read_saved):
    def whisper(text):
        return read_saved({"segments": [{"text": text, "start": 0, "end": 5}]})

    def scores(speech):
        return {t.idx: t._.sbd_score for t in bundled(spacy_sbd.to_doc(bundled, speech))}

    spaced = "明日は朝から駅前の店に行く 友達も一緒に来る"
    assert scores(whisper(spaced))[13] > scores(whisper(spaced.replace(" ", "")))[13]
    assert scores(whisper("今日は Python を使う")) == scores(whisper("今日はPythonを使う"))
    words = "明日 は 店 に 行く 友達 も 来る"
    assert scores(read_saved(vosk(words))) == scores(from_words(timed(words)))


def test_a_long_hesitation_does_not_end_a_sentence():
    pauses = {"田中": 1.5, "えー": 1.2, "資料": 2.0, "作る": 1.5}
    words = timed("今日 は 田中 さん が えー 資料 を 作る 予定 です", pauses)
    by_pauses = 1 + sum(b["start"] - a["end"] > 0.5 for a, b in pairwise(words))
    assert (len(split(words)), by_pauses) == (1, 5)


def test_speakers_part_sentences_and_a_backchannel_follows_its_host(read_saved):
    words = [
        *({**word, "speaker": "A"} for word in timed("明日 の 会議 は")),
        {"word": "はい", "start": 1.0, "end": 1.2, "speaker": "B"},
        *({**word, "speaker": "A"} for word in timed("三時 から です", start=1.25)),
        *({**word, "speaker": "B"} for word in timed("分かり まし た", start=3)),
    ]
    speech = read_saved({"segments": [{"text": "".join(w["word"] for w in words), "words": words}]})
    found = split(speech)
    assert [(s.speaker, s.text) for s in found] == [
        ("A", "明日の会議は三時からです"),
        ("B", "はい"),
        ("B", "分かりました"),
    ]
    assert all(speech.text[s.start_char : s.end_char] == s.text for s in found[1:])
