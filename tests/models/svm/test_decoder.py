import numpy as np
import pytest

from spacy_sbd.models.boundary_model import FORBIDDEN, FORCED, FREE, GapScores
from spacy_sbd.models.svm.decoder import STATES, decode
from spacy_sbd.models.words import WordTable

LONGEST_IN_STATE = (1, 2, 4, 7, 12, 20, 34)


@pytest.mark.parametrize("columns", [1, STATES])
@pytest.mark.parametrize("seed", range(5))
def test_decoding_equals_a_plain_loop(seed, columns):
    rng, size = np.random.default_rng(seed), 600
    words = WordTable({}, np.zeros(size, int), np.arange(1, size))
    gaps = np.sort(rng.choice(words.gaps, size // 2, replace=False))
    odds = rng.normal(-3, 1.5, (len(gaps), 1)) + rng.normal(0, 1.5, (len(gaps), columns))
    fixed = rng.choice([FORCED, FORBIDDEN, FREE], size, p=[0.01, 0.05, 0.94])
    fixed[0] = FORCED
    starts, probabilities = decode(words, GapScores(gaps, odds), fixed, 0.4)

    rows, last = dict(zip(gaps, odds, strict=True)), 0
    for gap in words.gaps:
        probability = float(fixed[gap] == FORCED)
        if fixed[gap] == FREE and gap in rows:
            state = sum(gap - last > longest for longest in LONGEST_IN_STATE)
            probability = 1 / (1 + np.exp(-rows[gap][state % columns]))
        assert (starts[gap], probabilities[gap]) == (probability >= 0.4, pytest.approx(probability))
        last = gap if probability >= 0.4 else last
