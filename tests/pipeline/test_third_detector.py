"""A detector of a few lines gets constraints, streaming and evaluation from the interface."""

import numpy as np
import pytest
from spacy.language import Language

import spacy_sbd
from spacy_sbd.japanese.roles import Role
from spacy_sbd.models.boundary_model import Context, GapScores
from spacy_sbd.models.svm.decoder import decode
from spacy_sbd.pipeline.detector import Detector
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation import evaluate_corpus

SENTENCES = ["雨です", "ね寒いけど行った駅は遠いです", "はい。", "どうぞ"]
TEXT = "".join(SENTENCES)


class AfterPoliteWords:
    needs, context = (), Context(behind=1, ahead=0)

    def score(self, words):
        gaps = words.gaps[words.columns["role"][words.gaps - 1] == Role.POLITE]
        return GapScores(gaps, np.ones((len(gaps), 1)))

    def decode(self, words, scores, fixed, threshold):
        return decode(words, scores, fixed, threshold or 0.5)


class PoliteDetector(Detector):
    factory, trained = "polite_detector", AfterPoliteWords()


Language.factory("polite_detector", func=lambda nlp, name: PoliteDetector(name))


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy_sbd.load()
    nlp.replace_pipe("sbd_svm", "polite_detector")
    return spacy_sbd.add_to(nlp)


def test_it_runs_in_a_pipeline_and_gets_no_second_detector(nlp):
    assert [sentence.text for sentence in nlp(TEXT).sents] == SENTENCES
    assert len(nlp.pipe_names) == 3


def test_split_passes_it_the_options(nlp):
    options = ({}, {"threshold": 0.9}, {"strong_clauses": True})
    assert [len(spacy_sbd.split(TEXT, nlp=nlp, **each)) for each in options] == [4, 2, 5]


def test_it_streams(nlp):
    stream = spacy_sbd.Stream(nlp=nlp)
    early = [sentence for character in TEXT * 8 for sentence in stream.feed(character)]
    assert len(early) > 15
    assert early + stream.flush() == spacy_sbd.split(TEXT * 8, nlp=nlp)


def test_it_is_evaluated(nlp, tmp_path):
    (tmp_path / "talk.txt").write_text("雨です。傘を買った。高いですね。", encoding="utf-8")
    assert evaluate_corpus(nlp, Corpus(tmp_path / "talk.txt")).counts.tolist() == [[1, 1, 1]]
