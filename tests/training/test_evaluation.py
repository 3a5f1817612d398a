import json

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from spacy.language import Language

from spacy_sbd.doc.extensions import SCORE
from spacy_sbd.pipeline.loading import load
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation.compare import evaluate_corpus, evaluate_recognised
from spacy_sbd.training.references.alignment import Alignment
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.transcript.plain_text import from_text


@Language.component("cut_after_desu")
def cut_after_desu(doc):
    for token in doc[1:]:
        before = doc[token.i - 1].text
        token._.set(SCORE, {"です": 0.8, "ます": 0.3}.get(before, 0.0))
        token.is_sent_start = before == "です"
    return doc


def blank(component):
    nlp = spacy.blank("ja")
    nlp.add_pipe(component)
    return nlp


@pytest.fixture(scope="module")
def desu():
    return blank("cut_after_desu")


@pytest.fixture(scope="module")
def stops():
    return blank("sentencizer")


def corpus(tmp_path, *talks, **options):
    path = tmp_path / "talks.jsonl"
    path.write_text("\n".join(json.dumps({"sentences": talk}) for talk in talks))
    return Corpus(path, **options)


def recognised(nlp, reference, heard, **options):
    pair = Reference("talk", reference.split("|")), from_text(heard)
    return evaluate_recognised(nlp, [pair], **options)


def test_counts_calibration_and_curve(desu, tmp_path):
    talks = ["晴れです。", "行きます。", "雨ですか。"], ["雪です。", "はい。"]
    found = evaluate_corpus(desu, corpus(tmp_path, *talks))
    assert found.counts.tolist() == [[1, 1, 1], [1, 0, 0]]
    assert found.boundaries.fscore == pytest.approx(2 / 3)
    assert found.talks[0].mistakes == [("missed", 8, 0.3), ("extra", 11, 0.8)]
    assert found.calibration_error(0.01) == pytest.approx((0.4 + 0.7) / 4)
    assert found.calibration_error() == pytest.approx((0.4 + 0.7) / 8)
    assert [list(own) for own in found.curve()] == [[0.8, 0.3], [2 / 3, 3 / 4], [2 / 3, 1]]
    assert found.f_interval() == (0.5, 1.0)


def test_a_boundary_inside_a_token_is_missed(desu, tmp_path):
    found = evaluate_corpus(desu, corpus(tmp_path, ["東", "京です", "はい"]))
    assert found.counts.tolist() == [[1, 0, 1]]


def test_a_stock_pipeline_takes_a_talk_beyond_sudachis_limit(stops, tmp_path):
    found = evaluate_corpus(stops, corpus(tmp_path, ["ありがとうございました。"] * 1600))
    assert found.counts.tolist() == [[0, 0, 1599]]
    assert found.calibration_error() is None


def test_speakers_reach_the_pipeline_unless_hidden(tmp_path):
    talk = [{"text": "私の", "speaker": "A"}, {"text": "本です", "speaker": "B"}]
    nlp = load()
    assert evaluate_corpus(nlp, corpus(tmp_path, talk)).boundaries.tp == 1
    assert evaluate_corpus(nlp, corpus(tmp_path, talk, evidence=False)).boundaries.tp == 0


@pytest.mark.parametrize(
    ("reference", "heard", "counts"),
    [
        ("晴れです|雨です", "腫れです。飴です。", [1, 0, 0]),
        ("晴れです|雨です", "晴れで。す雨です", [0, 1, 1]),
        ("晴れだ|今日は寒い", "晴れです。きょうは寒い", [1, 0, 0]),
        ("行きます|すごい", "行きま。すごい", [1, 0, 0]),
        ("行きます|すごい", "行きます。ごい", [1, 0, 0]),
        ("晴れです|はい|雨かな", "晴れです。雨かな", [1, 0, 1]),
        ("晴れです|雨かな", "晴れです。ご視聴に感謝。雨かな", [1, 1, 0]),
        ("晴れです|雨かな", "", [0, 0, 1]),
    ],
)
def test_boundaries_are_carried_over(stops, reference, heard, counts):
    assert recognised(stops, reference, heard).counts.tolist() == [counts]


def test_marks_width_and_case_are_no_errors(stops):
    found = recognised(stops, "「ガス」は、ＡＢＣ社です。|１０％です。", "ｶﾞｽは abc社です！10%です")
    assert (found.word_error_rate, found.character_error_rate) == (0, 0)
    assert found.counts.tolist() == [[1, 0, 0]]


def test_error_rates(stops):
    found = recognised(stops, "今日は雨です|はい", "今日は飴です")
    assert (found.word_error_rate, found.character_error_rate) == (2 / 5, 3 / 8)


def test_bare_text_hides_the_recognisers_marks(stops):
    assert recognised(stops, "はい|ええ", "はい。ええ", evidence=False).boundaries.tp == 0


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("あいう", max_size=10), st.text("あいう", max_size=10))
def test_facing_gaps_are_those_of_every_best_alignment(reference, heard):
    alignment, distance = Alignment(reference, heard), Levenshtein.distance
    for gap in range(len(reference) + 1):
        assert set(alignment.facing(gap)) == {
            cut
            for cut in range(len(heard) + 1)
            if distance(reference[:gap], heard[:cut]) + distance(reference[gap:], heard[cut:])
            == distance(reference, heard)
        }
