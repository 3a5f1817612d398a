import random
from dataclasses import replace
from statistics import median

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
        ["", "", "。", "\n話者1：", "ね\n話者2：よ"],
    ],
    ids=["bare", "spaces", "marks", "brackets", "speakers", "diariser"],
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
    stream, fed, sizes, delays = Stream(), 0, [], []
    for word in ("今日は 会議 が あり まし た 。 " * 200).split():
        fed += len(word)
        delays += [fed - sentence.end_char for sentence in stream.feed(word)]
        sizes.append(len(stream._input.buffer))
    assert median(delays) <= 14
    assert max(delays) <= 24
    assert len(stream.flush()) <= 2
    assert max(sizes[-200:]) <= max(sizes[:-200]) < fed / 2


def texts(sentences):
    return [sentence.text for sentence in sentences]


def segment(*fields):
    return replace(spacy_sbd.from_segments([fields]), exact_speakers=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("田中：資料を送りました\n", "鈴木：では見"),
        ("資料を送りました\n", ">> では\n"),
        (segment("資料を送りました", 0, 2, "田中"), segment("では", 2, 3, "鈴木")),
        (segment("資料を送りました", 0, 2), segment("では", 12, 13)),
        ([("資料を", 0, 1), ("送りました", 1, 2)], [("では", 12, 13)]),
    ],
    ids=["label", "turn mark", "speaker", "silent segments", "silent words"],
)
def test_a_sure_turn_or_a_long_silence_releases_at_once(first, second):
    stream = Stream()
    assert stream.feed(first) == []
    assert texts(stream.feed(second)) == ["資料を送りました"]
    assert stream.pending.startswith("では")


def test_a_listener_does_not_release_the_sentence_that_goes_on():
    rows = [("昨日は駅まで", 0, 3, "A"), ("うん", 1, 2, "B"), ("歩きました。", 3, 6, "A")]
    assert texts(streamed(segment(*row) for row in rows)) == ["昨日は駅まで歩きました。", "うん"]


def test_a_trusted_stop_releases_at_the_next_word():
    stream = Stream(marks="trust")
    assert stream.feed("資料を送りました。") == []
    assert texts(stream.feed("明日")) == ["資料を送りました。"]
    assert stream.feed("は「雨です。傘") == []
    text = talk(random.Random(0), ["", "。", "。", "？", "「", "」"], 40)
    assert streamed(text, marks="trust") == split(text, marks="trust")


def test_a_reported_silence_ends_the_sentence_and_not_the_talk():
    stream, chunks = Stream(), ["田中：次は 東", "京に行きます"]
    assert stream.feed(chunks[0]) + stream.silence(9) == []
    assert stream.pending == "次は東"
    found = stream.silence(10)
    assert (stream.pending, stream.silence(20)) == ("", [])
    found += stream.feed(chunks[1]) + stream.flush()
    assert texts(found) == ["次は東", "京に行きます"]
    assert [(s.speaker, s.end_char) for s in found] == [("田中", 7), ("田中", 13)]


@pytest.mark.parametrize("seconds", [-1, float("nan"), "10", None])
def test_silence_takes_seconds(seconds):
    with pytest.raises(InputError, match="seconds"):
        Stream().silence(seconds)


@pytest.mark.parametrize("seed", range(4))
def test_what_is_out_and_what_is_pending_make_up_the_talk(seed):
    dice, stream, out, fed, clock = random.Random(seed), Stream(), "", "", 0
    text = talk(dice, ["", "", "。", "「", "」"], 25).replace("API", "本")
    while len(fed) < len(text):
        chunk, speaker = text[len(fed) :][: dice.randint(1, 5)], dice.choice("AAAAB")
        start = clock + dice.choice([0] * 9 + [1, 11])
        fed, clock = fed + chunk, start + 1
        forms = [chunk, [(chunk, start, clock, speaker)], segment(chunk, start, clock, speaker)]
        found = stream.feed(forms[seed] if seed < 3 else dice.choice(forms))
        out += "".join(texts(found + stream.silence(dice.choice([0] * 15 + [10]))))
        assert sorted(out + stream.pending) == sorted(fed)  # turns that overlap are reordered
    assert len(out) > len(text) / 2


def test_a_bad_word_is_refused_when_it_is_fed_and_spoils_nothing():
    stream = Stream()
    stream.feed([("晴れ", 0, 1)])
    for word in [("です", "soon", 2), {"start": 1}, 3]:
        with pytest.raises(InputError, match="not valid as words"):
            stream.feed([word])
    assert texts(stream.feed([("です", 1, 2)]) + stream.flush()) == ["晴れです"]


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
