from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_sbd
from spacy_sbd import InputError, split
from spacy_sbd.pipeline import loading as pipelines

TEXT = "今日は会議がありました明日は休みですよろしくお願いします"
PARTS = [
    "今日は",
    "晴れです",
    "えー",
    "あの",
    "けど",
    "。",
    "、",
    "「",
    "」",
    " ",
    "\n",
    "AI",
    "はい",
    "…",
]


def texts(speech, **options):
    return [sentence.text for sentence in split(speech, **options)]


def test_sentences_have_offsets_and_scores():
    first, second, last = split("今日は会議がありました明日は休みです。よろしくお願いします")
    assert (first.text, first.start_char, first.end_char) == ("今日は会議がありました", 0, 11)
    assert first.score > 0.4
    assert (second.score, last.score, last.start, last.speaker) == (1.0, 1.0, None, None)


def test_a_doc_gives_the_same_sentences():
    nlp = spacy_sbd.load()
    assert spacy_sbd.sentences(nlp(TEXT)) == split(TEXT)
    assert [s.text for s in spacy_sbd.sentences(nlp("\n晴れです。\n\n雨です。\n"))] == [
        "晴れです。",
        "雨です。",
    ]
    assert spacy_sbd.sentences(nlp("")) == []
    with pytest.raises(InputError, match="not been split"):
        spacy_sbd.sentences(nlp.make_doc(TEXT))


def test_settings_of_one_call_do_not_reach_another():
    nlp = spacy_sbd.load()
    thresholds = [0.0, 1.0, None] * 8
    serial = [texts(TEXT, nlp=nlp, threshold=threshold) for threshold in thresholds]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda t: texts(TEXT, nlp=nlp, threshold=t), thresholds)) == serial
    assert serial[1] == [TEXT] != serial[2] == texts(TEXT)
    split(TEXT, nlp=nlp, punctuate=True)
    assert nlp.pipe_names == spacy_sbd.load().pipe_names


def test_strong_clauses():
    text = "昨日は駅まで行ったんですけれども電車が止まっていました"
    assert texts(text, strong_clauses=True)[0].endswith("けれども")


def test_bad_arguments(tmp_path):
    with pytest.raises(InputError, match="from 0 to 1"):
        split(TEXT, threshold=50)
    with pytest.raises(InputError, match="For a file"):
        split(tmp_path)


def test_the_shared_pipeline_is_renewed(monkeypatch):
    old = pipelines.pipeline_for(None)
    split(TEXT)
    monkeypatch.setattr(pipelines, "MAX_STRINGS", len(old.vocab.strings))
    assert pipelines.pipeline_for(None) is old
    split("zqxjv wvkqz")
    assert pipelines.pipeline_for(None) is not old


def test_punctuation_keeps_the_marks_that_are_there():
    found = texts("雨が降りました！傘を持っていますか", punctuate=True)
    assert found[0] == "雨が降りました！"
    assert found[1][-1] in "？。"


def test_sentences_names_what_it_takes():
    with pytest.raises(spacy_sbd.InputError, match="takes a Doc, not str"):
        spacy_sbd.sentences("晴れです")


def test_overlapping_speakers_go_by_their_starts():
    found = split(
        spacy_sbd.from_segments(
            [("今日は晴れです。明日は雨です。", 0, 10, "A"), ("傘を買います。", 2, 4, "B")]
        )
    )
    assert [(s.speaker, s.text[:2]) for s in found] == [("A", "今日"), ("B", "傘を"), ("A", "明日")]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(PARTS), max_size=6).map("".join),
            st.none() | st.floats(0, 20),
            st.none() | st.floats(0, 20),
            st.sampled_from("AB"),
        ),
        max_size=8,
    ),
    st.sampled_from([spacy_sbd.from_words, spacy_sbd.from_segments]),
)
def test_no_text_is_lost_and_times_run_forwards(rows, reader):
    transcript = reader(rows)
    found = split(transcript)
    assert all(transcript.text[s.start_char : s.end_char] for s in found)
    assert sorted("".join(s.text for s in found).replace(" ", "")) == sorted(
        transcript.text.replace(" ", "")
    )
    timed = [s for s in found if s.start is not None]
    assert [s.start for s in timed] == sorted(s.start for s in timed)
    assert all(s.start <= s.end for s in timed)
    tidied = "".join(texts(transcript, punctuate=True, drop_fillers=True))
    assert tidied.count("晴れ") == transcript.text.count("晴れ")
    page = spacy_sbd.render(transcript, "html", drop_fillers=True)
    assert page.partition('id="data"')[2].count("晴れ") == transcript.text.count("晴れ")
