import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

from spacy_sbd import InputError

ODDITIES = [
    *" 　\n\t…㍿あ1,2.ー=|aB（）()漢かん😀",
    "  ",
    "東京都庁",
    "です",
    "勉強して",
    "だけある",
]


def blank(tokenizer, mode=None):
    config = {"nlp": {"tokenizer": {"@tokenizers": tokenizer, "split_mode": mode}}}
    return spacy.blank("ja", config=config)


def described(tokens):
    return [
        (t.text, t.whitespace_, t.tag_, t.pos_, t.lemma_, t.norm_, str(t.morph)) for t in tokens
    ]


@pytest.mark.parametrize("mode", ["A", "B", "C"])
def test_equals_spacys_tokenizer(mode, sample_text, sample_sentences):
    ours, theirs = blank("spacy_sbd.Tokenizer.v1", mode), blank("spacy.ja.JapaneseTokenizer", mode)
    rng = random.Random(0)
    odd = ["".join(rng.choices(ODDITIES, k=rng.randint(0, 12))) for _ in range(400)]
    for text in [sample_text, "\n".join(sample_sentences), *odd]:
        assert described(ours(text)) == described(theirs(text)), text
    assert ours(sample_text).user_data == theirs(sample_text).user_data


def test_result_does_not_depend_on_where_windows_fall(bundled, sample_text):
    whole = described(bundled.make_doc(sample_text))
    for shift in (1, 7, 333, 1001):
        assert (
            described(bundled.make_doc("。" * shift + sample_text))[-len(whole) + 1 :] == whole[1:]
        )


@pytest.mark.parametrize(
    "unit", ["あ", "1", "a", "ア", "㍿", "ﷺ", "はい", " ", "ー", "\n", "。", "「"]
)
def test_long_runs_lose_no_text(bundled, unit):
    doc = bundled(unit * 20_000)
    assert "".join(sentence.text_with_ws for sentence in doc.sents) == unit * 20_000


def test_takes_more_than_spacys_million_characters(bundled):
    assert len(bundled.make_doc("今日は晴れです" * 150_000)) == 600_000


def test_survives_pickling(bundled):
    text = "東京都庁に行きました"
    assert described(pickle.loads(pickle.dumps(bundled.tokenizer))(text)) == described(
        bundled(text)
    )


def test_threads_get_their_own_words(sample_sentences):
    ours, theirs = blank("spacy_sbd.Tokenizer.v1"), blank("spacy.ja.JapaneseTokenizer")
    with ThreadPoolExecutor(4) as pool:
        docs = list(pool.map(ours, sample_sentences))
    assert list(map(described, docs)) == [described(theirs(text)) for text in sample_sentences]


def test_words_seen_before_loading_work_after_it():
    nlp, text = blank("spacy_sbd.Tokenizer.v1"), "港まで歩きました"
    saved = nlp.to_bytes()
    expected = described(nlp(text))
    assert described(nlp.from_bytes(saved)(text)) == expected


def test_words_first_seen_in_a_memory_zone_work_after_it():
    nlp = blank("spacy_sbd.Tokenizer.v1")
    nlp("です")
    with nlp.memory_zone():
        nlp("qwertyです")
    before = len(nlp.vocab.strings)
    for number in range(50):
        with nlp.memory_zone():
            assert nlp(f"{'xq' * number}zです{number}77です")[0].lemma_.endswith("z")
    assert len(nlp.vocab.strings) <= before + 5
    assert [token.text for token in nlp("qwertyです")] == ["qwerty", "です"]


def test_forgetting_word_types_changes_nothing(monkeypatch, bundled, sample_text):
    expected = described(bundled(sample_text[:500]))
    monkeypatch.setattr("spacy_sbd.japanese.analysis._MAX_TYPES", 10)
    docs = list(bundled.pipe([sample_text[:500], sample_text[500:900], sample_text[:500]]))
    assert described(docs[0]) == described(docs[2]) == expected


def test_bad_input_is_named(bundled):
    with pytest.raises(InputError, match="surrogate"):
        bundled("今日は\ud800です")
    with pytest.raises(InputError, match="split_mode"):
        blank("spacy_sbd.Tokenizer.v1", "D")
