import random

import pytest

import spacy_sbd
from spacy_sbd import InputError, Stream, split
from spacy_sbd.models.svm.decoder import MAX_SENTENCE_WORDS
from spacy_sbd.splitting import stream as stream_module

PHRASES = [
    "今日は 会議 が あり まし た",
    "えー 資料 を 見 て ください",
    "昨日 駅 まで 行っ た ん です けど",
    "電車 が 止まっ て い て",
    "そう です ね",
    "あのー 予算 が 足り ない ので",
    "来週 もう 一度 相談 し ます",
    "新しい API を 使う",
    "どう 思い ます か",
]


def talk(random, marks, phrases):
    return "".join(
        random.choice(PHRASES).replace(" ", "") + random.choice(marks) for _ in range(phrases)
    )


def streamed(chunks, **options):
    stream = Stream(**options)
    return [sentence for chunk in chunks for sentence in stream.feed(chunk)] + stream.flush()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "marks",
    [
        [""],
        ["", "", " ", "\n"],
        ["", "", "。", "、", "？"],
        [*[""] * 8, "「", "」", "。", "（"],
        ["", "", "", "\n田中：", "\n鈴木：", " New York "],
    ],
    ids=["bare", "spaces", "marks", "brackets", "speakers"],
)
def test_any_chunking_gives_the_batch_result(marks, seed):
    dice = random.Random(seed)
    text = talk(dice, marks, 90)
    cuts = sorted(dice.sample(range(len(text)), len(text) // (4, 12, 90)[seed]))
    chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    options = {"punctuate": seed > 0, "drop_fillers": seed > 1}
    assert streamed(chunks, **options) == split(text, **options)


def test_a_sentence_that_never_ends_is_cut_as_in_batch():
    text = "机と椅子と" * (MAX_SENTENCE_WORDS // 2 + 3) + "本があります明日は休みです" * 5
    found = streamed(text[at : at + 50] for at in range(0, len(text), 50))
    assert found == split(text)
    assert len(found) > 3


def test_delay_and_buffer_are_bounded():
    stream, fed, sizes = Stream(), 0, []
    for word in ("今日は 会議 が あり まし た 。 " * 200).split():
        fed += len(word)
        for sentence in stream.feed(word):
            assert fed - sentence.end_char <= 36
        sizes.append(len(stream._buffer))
    assert len(stream.flush()) <= 4
    assert max(sizes[-200:]) <= max(sizes[:-200]) < fed / 2


def test_endless_marks_do_not_fill_memory(monkeypatch):
    monkeypatch.setattr(stream_module, "MAX_BUFFER", 200)
    found = streamed(["♪" * 90] * 10 + ["始めます"])
    assert "".join(sentence.text for sentence in found) == "♪" * 900 + "始めます"
    assert max(len(sentence.text) for sentence in found) < 400


def test_timed_words_keep_their_times_and_spaces():
    spoken = ["New", "York", "に", "行き", "まし", "た", "。楽しかっ", "た", "です", "。"] * 45
    words = [(word, float(at), at + 1.0, "A") for at, word in enumerate(spoken)]
    found = streamed([word] for word in words)
    assert [s.text for s in found] == ["New Yorkに行きました。", "楽しかったです。"] * 45
    assert found == split(spacy_sbd.from_words(words))


def test_segments_are_fed_as_transcripts_and_a_flushed_stream_starts_anew():
    stream = Stream()
    for _ in range(2):
        for segment in [("今日は会議が", 0, 2), ("ありました。", 2, 3)]:
            assert stream.feed(spacy_sbd.from_segments([segment])) == []
        (sentence,) = stream.flush()
        assert (sentence.start, sentence.end, sentence.start_char) == (0, 3, 0)
    assert stream.flush() == []


def test_what_cannot_stream_says_so():
    with pytest.raises(InputError, match="not bytes"):
        Stream().feed(b"text")
    pytest.importorskip("kenlm")
    nlp = spacy_sbd.load()
    nlp.replace_pipe("sbd_svm", "sbd_slm")
    with pytest.raises(InputError, match="cannot stream"):
        Stream(nlp=nlp)


def test_fed_segments_keep_the_times_of_their_words():
    words = [{"word": "晴れ", "start": 1.0, "end": 1.3}, {"word": "です", "start": 1.3, "end": 1.6}]
    segments = [{"text": "晴れです", "start": 0.0, "end": 5.0, "words": words}]
    stream = Stream()
    (sentence,) = stream.feed(segments) + stream.flush()
    assert (sentence.start, sentence.end) == (1.0, 1.6)
