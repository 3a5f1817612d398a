import numpy as np
import pytest
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from spacy_sbd.models.storage import dump_state, parse_state
from spacy_sbd.models.svm.cubic_chunker import CubicChunker, CubicSvm, encode, table_2
from spacy_sbd.models.svm.decoder import STATES
from spacy_sbd.models.words import PADDING, LabelledWords, WordTable

SIZES = {"word": 9, "reading": 3, "tag": 3, "type": 2, "form": 2, "clause": 2, "relative": 2}


def random_sample(seed, length):
    """A sentence starts between certain tags, unless a conjunction of two features says not."""
    rng = np.random.default_rng(seed)
    columns = {
        name: np.pad(rng.integers(1, size + 1, length), PADDING).astype(np.uint32)
        for name, size in SIZES.items()
    }
    tags = columns["tag"]
    columns |= {"shape": tags, "pos": tags, "cues": tags * 0}
    labels = (np.roll(tags, 1) == 1) & ((columns["clause"] == 1) != (columns["relative"] == 1))
    gaps = np.arange(PADDING + 1, PADDING + length)
    words = WordTable(columns, np.full(len(tags), PADDING), gaps)
    weights = np.isin(np.arange(len(tags)), gaps).astype(float)
    return LabelledWords(
        words,
        labels,
        weights,
        np.arange(len(tags)) % 2,
        tags * 0,
        tags * 0,
        weights > 0,
        weights < 0,
    )


def test_features_are_those_of_table_2():
    basic = set(table_2("none").specs)
    window = {"-4", "-3", "-2", "-1", "+1", "+2", "+3"}
    words = {column + place for column in ("word", "reading", "tag") for place in window}
    assert basic == words | {"clause+1", "relative+1"}
    assert set(table_2("form").specs) - basic == {f"form{place}" for place in window}
    assert len(table_2("type_and_form")) == len(basic) + 2 * len(window)


@pytest.mark.parametrize("conjugation", ["none", "type_and_form"])
def test_margins_equal_scikit_learns_polynomial_kernel(conjugation):
    train, test, templates = random_sample(0, 300), random_sample(1, 100), table_2(conjugation)
    test.words.columns["word"][10:20] = 99  # never seen
    gaps = train.words.gaps
    rows = encode(templates, train.words, gaps, gaps % STATES)
    ours, _ = CubicSvm.fit(rows, train.labels[gaps], np.ones(len(gaps)), cost=1.0)

    at = test.words.gaps
    by_state = [encode(templates, test.words, at, at * 0 + state) for state in range(STATES)]
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(rows)
    theirs = SVC(kernel="poly", degree=3, gamma=1, coef0=1, C=1.0)
    theirs.fit(encoder.transform(rows), train.labels[gaps])
    expected = np.column_stack([theirs.decision_function(encoder.transform(r)) for r in by_state])
    assert ours.margins(by_state[0]) == pytest.approx(expected, abs=1e-6)
    assert np.ptp(expected, axis=1).min() > 0


def test_working_set_comes_close_to_the_exact_solution():
    train, test = random_sample(0, 2000), random_sample(1, 400)
    exact, capped = (
        CubicChunker.fit([train], conjugation="none", cost=1.0, max_rows=most)
        for most in (2000, 1600)
    )
    assert len(capped.svm.vectors) <= 1600
    margins = [model.score(test.words).log_odds / model.slope for model in (exact, capped)]
    assert np.abs(margins[0] - margins[1]).mean() < 0.02


def test_saved_chunker_scores_the_same():
    sample = random_sample(0, 200)
    chunker = CubicChunker.fit([sample], conjugation="form", cost=1.0, max_rows=1000)
    expected = chunker.score(sample.words).log_odds
    restored = CubicChunker.from_state(parse_state(dump_state(chunker.state()), "test"))
    assert np.array_equal(restored.score(sample.words).log_odds, expected)
