"""The bundled weights, on model-written talk that they were not trained on."""

import pytest

import spacy_sbd
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.evaluation import evaluate_corpus
from spacy_sbd.training.evaluation.compare import evaluate_punctuation


@pytest.fixture(scope="module")
def dev(root):
    return Corpus(root / "corpus/model_written/dev", evidence=False)


def test_boundaries_are_accurate_and_calibrated(bundled, dev):
    found = evaluate_corpus(bundled, dev)
    assert found.boundaries.fscore >= 0.78
    assert found.calibration_error(0.01) < 0.08


def test_commas_and_questions_are_accurate(dev):
    nlp = spacy_sbd.load()
    nlp.add_pipe("sbd_punctuation")
    scores = evaluate_punctuation(nlp, dev.talks)["punctuation_per_type"]
    assert scores["、"]["f"] >= 0.65
    assert scores["？"]["f"] >= 0.5
