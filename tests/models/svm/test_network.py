import numpy as np
import pytest

from spacy_sbd.doc.batch import Batch
from spacy_sbd.models.svm import network
from spacy_sbd.models.svm.detection import describe
from spacy_sbd.models.svm.network_fitting import _untrained


@pytest.fixture(scope="module")
def log_odds(bundled):
    model = bundled.get_pipe("sbd_svm").trained

    def score(*texts, change=None):
        words = Batch(list(map(bundled.make_doc, texts))).words
        describe(words, model.classes)
        if change:
            words.columns["kind"][change] += 1
        return model.chunker.network.log_odds(words, words.gaps)

    return score


def test_gradients_equal_finite_differences():
    rng, size = np.random.default_rng(0), 40
    model = _untrained(20, rng)
    first = np.repeat([4, 24], [24, 16])
    inputs = network.NetworkInput(rng.integers(20, size=(6, size)), first, np.r_[5:20, 25:37])
    wanted = rng.normal(size=len(inputs.gaps)).astype(np.float32)
    d_words = model.begin_update(inputs)[1](wanted)
    d_embed = np.zeros((20, d_words.shape[1]))
    np.add.at(d_embed, inputs.rows, d_words)
    for name in model.param_names:
        weights = model.get_param(name)
        gradient = d_embed if name == "embed" else model.get_grad(name)
        step = (gradient / np.linalg.norm(gradient) * 1e-3).astype(np.float32)
        losses = []
        for sign in (1, -1):
            model.set_param(name, weights + sign * step)
            losses.append((model.predict(inputs) * wanted).sum())
        model.set_param(name, weights)
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(np.linalg.norm(gradient), rel=0.03)


def test_scores_do_not_depend_on_blocks_or_other_talks(log_odds, sample_text, monkeypatch):
    talks = sample_text[:700], sample_text[700:710], sample_text[710:1500]
    apart = np.concatenate([log_odds(talk) for talk in talks])
    monkeypatch.setattr(network, "_BLOCK", 97)
    assert np.mean(log_odds(*talks) == apart) > 0.998


def test_a_word_changes_only_the_gaps_whose_context_it_is_in(log_odds, sample_text):
    text, word = sample_text[:900], 200
    changed = (log_odds(text) != log_odds(text, change=word)).nonzero()[0] + 5
    assert word - network.CONTEXT.ahead < changed.min() < word
    assert word < changed.max() <= word + network.CONTEXT.behind + 1
