from types import SimpleNamespace

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from spacy_sbd.errors import InputError
from spacy_sbd.readers.objects import as_transcript, from_segments, from_words
from spacy_sbd.transcript.transcript import Break

WORDS = [("はい", 0.0, 0.3, "A"), ("どうぞ", 1.0, 1.4, "B")]


def test_words_as_tuples_dicts_or_objects():
    dicts = [dict(zip(("word", "start", "end", "speaker"), word, strict=True)) for word in WORDS]
    transcript = from_words(WORDS)
    assert (transcript.speakers, transcript.exact_speakers) == (("A", "B"), False)
    assert_allclose(transcript.pauses, [nan, 0.7])
    assert transcript == as_transcript(iter(dicts)) == as_transcript(WORDS)
    assert transcript == from_words(SimpleNamespace(**word) for word in dicts)
    assert as_transcript(transcript) is transcript


def test_whole_latin_words_are_spaced_and_fragments_are_not():
    assert from_words([("New", 0, 1), ("York", 1, 2), ("へ", 2, 3)]).text == "New Yorkへ"
    assert from_words([(" New", 0, 1), (" Yo", 1, 2), ("rk", 2, 3)]).text == "New York"


def test_faster_whisper_hides_silence_in_the_word_after_it():
    times = [("です", 0.0, 0.3), ("次", 0.3, 1.8), ("は", 1.8, 1.9)]
    words = [SimpleNamespace(word=w, start=s, end=e, probability=0.9) for w, s, e in times]
    transcript = as_transcript(
        s for s in [SimpleNamespace(text="です次は", start=0, end=1.9, words=words)]
    )
    assert transcript.timing == "words"
    assert_allclose(transcript.pauses, [nan, 1.2, 0], atol=0.15)
    assert transcript.starts[1] == pytest.approx(0.3 + transcript.pauses[1])


def test_whisperx_hides_silence_in_the_character_before_it():
    times = [("ま", 0.0, 0.1), ("す", 0.1, 2.0), ("次", 2.0, 2.2)]
    words = [{"word": w, "start": s, "end": e, "score": 0.9} for w, s, e in times]
    transcript = as_transcript({"segments": [{"text": "ます 次", "words": words}]})
    assert_allclose(transcript.pauses, [nan, 0, 1.7], atol=0.15)
    assert transcript.breaks.tolist() == [0, 0, Break.SPACE]
    assert transcript.ends[1] < 0.5


def test_a_space_divides_a_segment_whose_edges_keep_the_times():
    transcript = from_segments([("晴れですね 明日は雨でしょう", 1, 9), (" そうですか", 9, 10)])
    assert transcript.texts == ["晴れですね", "明日は雨でしょう", "そうですか"]
    assert transcript.breaks.tolist() == [0, Break.SPACE, Break.SEGMENT]
    assert_allclose([transcript.starts, transcript.ends], [[1, nan, 9], [nan, 9, 10]])
    assert_allclose(transcript.pauses, [nan, nan, 0])
    assert transcript.timing == "segments"


def test_untimed_words_keep_their_text_and_invent_no_pause():
    words = [{"word": "3"}, {"word": "時", "start": 1, "end": 1.2}, {"word": "5"}]
    words += [{"word": "分", "start": 3, "end": 3}, {"word": "7"}]
    transcript = from_segments(
        [{"text": "3時5分7", "words": words}, {"text": "です", "start": 5, "end": 9, "words": []}]
    )
    assert transcript.text == "3時5分7です"
    assert np.isnan(transcript.pauses).all()
    assert (transcript.starts[-1], transcript.ends[-1]) == (5, 9)


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ((1, 0.5), (1, 1)),
        ((1, 2.5), (1, 2)),
        ((900, 901), (nan, nan)),
        ((-1, np.inf), (nan, nan)),
        ((1e300, nan), (nan, nan)),
    ],
)
def test_one_bad_time_leaves_the_others_alone(second, expected):
    times = [(0, 1), second, (2, 3), (3, 4)]
    transcript = from_words([("はい", *pair) for pair in times])
    assert transcript.text == "はい" * 4
    assert_allclose(np.c_[transcript.starts, transcript.ends], [(0, 1), expected, (2, 3), (3, 4)])


def test_an_estimated_end_stops_at_the_next_known_start():
    transcript = from_words([("はい", 0.0), ("はい", None), ("はい", 0.1)])
    assert_allclose(transcript.ends[:2], [0.1, nan])


@pytest.mark.parametrize("given", [None, 3, b"abc", [3], [(1, 2, 3)], {"a": 1}, [("あ", [1], 2)]])
def test_other_objects_are_refused(given):
    with pytest.raises(InputError):
        as_transcript(given)
