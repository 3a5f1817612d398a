from collections import Counter
from itertools import product

import numpy as np
import pytest

from spacy_sbd.models.boundary_model import FORBIDDEN, FORCED, FREE, GapScores, best_cutoff
from spacy_sbd.models.slm.kneser_ney import BEGIN, END, SPECIAL_WORDS, NgramModel
from spacy_sbd.models.slm.query import LanguageModel
from spacy_sbd.models.slm.search import search
from spacy_sbd.models.words import PADDING, WordTable

VOCABULARY = [*SPECIAL_WORDS, *"あいうえおかきくけこさしすせそ"]
ROUNDING = 5e-4  # of each logarithm in the ARPA text


def random_corpus(seed, sentences=400):
    rng = np.random.default_rng(seed)
    following = rng.dirichlet(np.full(len(VOCABULARY) - END, 0.25), len(VOCABULARY)) + 0.002
    following[:, 0] += 0.2
    following /= following.sum(axis=1, keepdims=True)
    tokens = []
    for _ in range(sentences):
        tokens += [BEGIN, rng.integers(END + 1, len(VOCABULARY))]
        while tokens[-1] != END:
            tokens.append(END + rng.choice(following.shape[1], p=following[tokens[-1]]))
    return np.array(tokens)


def estimate(tokens, order, weights=None):
    weights = np.ones(len(tokens)) if weights is None else weights
    return NgramModel.estimate(tokens, weights, size=len(VOCABULARY), order=order)


def loaded(model):
    return LanguageModel(model.to_arpa(VOCABULARY))


def kenlm_log(model, history, word):
    text = " ".join(VOCABULARY[own] for own in (*history, word))
    return list(model.kenlm.full_scores(text, bos=False, eos=False))[-1][0]


def own_scorer(model):
    """Backs off through the estimator's arrays, with no ARPA text in between."""
    names, table = [()], {}
    rows = zip(model.grams, model.probabilities, model.backoffs(), model.kept, strict=True)
    for grams, probabilities, backoffs, kept in rows:
        names = [(*names[c], int(w)) for c, w in zip(grams.contexts, grams.words, strict=True)]
        table |= {names[row]: (probabilities[row], backoffs[row]) for row in kept.nonzero()[0]}

    def probability(history, word):
        if (*history, word) in table:
            return table[(*history, word)][0]
        return table.get(history, (0, 1))[1] * probability(history[1:], word)

    return probability


def histories(tokens, order, count=60):
    """Some that were seen, and some drawn at random."""
    rng = np.random.default_rng(0)
    seen = [tuple(tokens[at : at + order - 1].tolist()) for at in range(count)]
    drawn = map(tuple, rng.integers(END + 1, len(VOCABULARY), (count, order - 1)).tolist())
    return [history for history in (*seen, *drawn) if END not in history]


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("most", [10**6, 150, 1])
@pytest.mark.parametrize("sentences", [3, 400])
def test_contexts_sum_to_one_and_kenlm_agrees(order, most, sentences):
    tokens = random_corpus(order, sentences)
    weights = np.random.default_rng(0).choice([0.5, 1, 3], len(tokens))
    model = estimate(tokens, order, weights).pruned(most)
    assert sum(kept.sum() for kept in model.kept[1:]) <= most
    ours, theirs = own_scorer(model), loaded(model)
    words = [word for word in range(len(VOCABULARY)) if word != BEGIN]
    for history in histories(tokens, order, min(60, len(tokens) - order)):
        probabilities = [ours(history, word) for word in words]
        assert sum(probabilities) == pytest.approx(1)
        logs = [kenlm_log(theirs, history, word) for word in words]
        assert logs == pytest.approx(np.log10(probabilities), abs=order * ROUNDING)


def test_trigram_equals_chen_and_goodmans_formula():
    tokens = random_corpus(1).tolist()
    top = Counter(g for g in zip(tokens, tokens[1:], tokens[2:], strict=False) if END not in g[:2])
    bigrams = Counter(gram[1:] for gram in top)
    bigrams += Counter(g for g in zip(tokens, tokens[1:], strict=False) if g[0] == BEGIN)  # noqa: RUF007
    counts = [Counter(gram[1:] for gram in bigrams), bigrams, top]

    def formula(history, word):
        own = counts[len(history)]
        lower = formula(history[1:], word) if history else 1 / (len(VOCABULARY) - 1)
        n = Counter(own.values())
        discounts = [0, 0.5, 1, 1.5]  # the unigrams here are too few for an estimate
        if history:
            y = n[1] / (n[1] + 2 * n[2])
            discounts = [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))]
        seen = [count for gram, count in own.items() if gram[:-1] == history]
        if not seen:
            return lower
        count, spared = own[(*history, word)], sum(discounts[min(c, 3)] for c in seen)
        return (count - discounts[min(count, 3)] + spared * lower) / sum(seen)

    ours = own_scorer(estimate(np.array(tokens), 3))
    for history, word in product(histories(np.array(tokens), 3, 12), (0, END, 5, 9)):
        assert ours(history, word) == pytest.approx(formula(history, word))


def test_heavier_text_counts_for_more():
    tokens = np.array([BEGIN, 3, 4, END, BEGIN, 3, 5, END] * 4)
    probability = own_scorer(estimate(tokens, 3, np.tile(np.repeat([1.0, 3.0], 4), 4)))
    assert probability((BEGIN, 3), 5) > 2 * probability((BEGIN, 3), 4)


def likelihood(model, words, starts, beta):
    text = " ".join("|" * start + word for word, start in zip(words, starts, strict=True))
    sentences = text.split("|")[1:]
    return sum(map(model.kenlm.score, sentences)) * np.log(10) + beta * len(sentences)


@pytest.mark.parametrize("order", [2, 3, 4, 6])
def test_search_equals_brute_force(order):
    model = loaded(estimate(random_corpus(order), order))
    rng = np.random.default_rng(order)
    for _ in range(60):
        talks = [rng.choice(VOCABULARY[3:8], rng.integers(1, 9)).tolist() for _ in range(2)]
        padding = ["</s>"] * PADDING
        spelled = [*padding, *talks[0], *padding, *talks[1], *padding]
        tokens = np.array([f"{word} ".encode() for word in spelled], object)
        firsts = [PADDING, 2 * PADDING + len(talks[0])]
        first = np.maximum.accumulate([at * (at in firsts) for at in range(len(spelled))])
        gaps = ((tokens != b"</s> ") & (first != np.arange(len(first)))).nonzero()[0]
        fixed = np.zeros(len(tokens), np.int8)
        fixed[gaps] = rng.choice([FORCED, FREE, FORBIDDEN], len(gaps), p=[0.1, 0.8, 0.1])
        fixed[firsts] = FORCED
        candidates, beta = gaps[rng.random(len(gaps)) < 0.8], rng.uniform(-1, 3)
        gains = model.gains(tokens, candidates, first[candidates])
        scores = GapScores(candidates, gains[:, None] + beta)
        starts, chances = search(model, tokens, WordTable({}, first, gaps), scores, fixed, beta)
        assert ((chances >= 0) & (chances <= 1)).all()
        for talk, start in zip(talks, firsts, strict=True):
            places = range(start, start + len(talk))
            choices = [
                (False, True) if at in candidates and fixed[at] == FREE else (fixed[at] == FORCED,)
                for at in places
            ]
            found = starts[places].tolist()
            assert all(own in allowed for own, allowed in zip(found, choices, strict=True))
            best = max(likelihood(model, talk, map(bool, y), beta) for y in product(*choices))
            assert likelihood(model, talk, found, beta) == pytest.approx(best, abs=1e-3)


def test_the_best_cutoff_is_where_f_is_highest():
    gains, labels = np.array([-3.0, 2.0, -1.0, -2.0, 0.0]), np.array([0, 1, 1, 0, 1], bool)
    assert best_cutoff(gains, labels, 3) == -1.5
