from dataclasses import replace

import pytest

import spacy_sbd


def run(nlp, transcript):
    return nlp(spacy_sbd.to_doc(nlp, transcript))


def test_word_times_reach_tokens_by_offset(bundled):
    words = [
        ("今", 0, 0.2),
        ("日は", 0.2, 0.5),
        ("晴れ", 1, 1.3),
        ("です", 1.3, 1.6),
        ("はい", 3.1, 3.4),
    ]
    doc = run(bundled, spacy_sbd.from_words(words))
    assert [t.text for t in doc] == ["今日", "は", "晴れ", "です", "はい"]
    assert [t._.sbd_pause for t in doc] == [None, 0, 0.5, 0, 1.5]
    assert [t._.sbd_normalized_pause for t in doc] == [None, 0, 0.5, 0, 1.5]
    assert (doc[2]._.sbd_start, doc[2]._.sbd_end) == (1, 1.3)
    assert [t._.sbd_end_estimated for t in doc] == [True, False, False, False, False]


def test_pauses_inside_a_segment_are_unknown_and_times_estimated(bundled):
    segments = [
        {"text": "今日は晴れです", "start": 0, "end": 1.4},
        {"text": "はい", "start": 1.4, "end": 2},
    ]
    doc = run(bundled, spacy_sbd.from_segments(segments))
    assert [t._.sbd_pause for t in doc] == [None, None, None, None, 0]
    # キョー|ワ|ハレ|デス: seven morae in all.
    assert [t._.sbd_start for t in doc] == pytest.approx([0, 0.4, 0.6, 1.0, 1.4])
    assert [t._.sbd_start_estimated for t in doc] == [False, True, True, True, False]


def test_bare_text_has_no_times(bundled):
    assert {(t._.sbd_start, t._.sbd_pause, t._.sbd_speaker) for t in bundled("晴れです")} == {
        (None, None, None)
    }


def test_a_users_own_pauses_are_normalised_and_used(bundled):
    def with_pause(seconds):
        doc = bundled.make_doc("今日の会議は終わったんですけど明日の予定を確認します")
        for token in doc[1:]:
            token._.sbd_pause = 0.0
        doc[4]._.sbd_pause, doc[9]._.sbd_pause = 0.4, seconds
        return bundled(doc)[9]

    assert with_pause(1.2).text == "明日"
    assert with_pause(1.2)._.sbd_normalized_pause == pytest.approx(1.5)
    assert with_pause(1.2)._.sbd_score > 2 * with_pause(0.0)._.sbd_score > 0


@pytest.mark.parametrize("change", [5, 6, 7, 8, 9])
def test_a_recognisers_speaker_change_moves_to_the_boundary(bundled, change):
    text = "今日は晴れです明日は雨が降ります"
    words = [(char, i / 8, (i + 1) / 8, "AB"[i >= change]) for i, char in enumerate(text)]
    doc = run(bundled, spacy_sbd.from_words(words))
    found = [(s.text, {t._.sbd_speaker for t in s}) for s in doc.sents]
    assert found == [(text[:7], {"A"}), (text[7:], {"B"})]


def test_an_authored_speaker_change_cuts_even_a_word(bundled):
    sentences = spacy_sbd.split("田中：行き先は東\n佐藤：京都です", nlp=bundled)
    assert [(s.speaker, s.text) for s in sentences] == [
        ("田中", "行き先は東"),
        ("佐藤", "京都です"),
    ]


def test_a_turn_of_symbols_keeps_its_speaker_and_time():
    turns = [
        ("はいそうです", 0, 1, "A"),
        ("…", 2, 3, "B"),
        ("どうぞ", 4, 5, "A"),
        ("。", 5, 5, "B"),
    ]
    keys = ("text", "start", "end", "speaker")
    segments = spacy_sbd.from_segments(dict(zip(keys, t, strict=True)) for t in turns)
    found = spacy_sbd.split(replace(segments, exact_speakers=True))
    expected = [*turns[:2], ("どうぞ。", 4, 5, "A")]
    assert [(s.text, s.start, s.end, s.speaker) for s in found] == expected
