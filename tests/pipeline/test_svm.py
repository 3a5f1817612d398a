import random

import pytest
import spacy
from spacy.tokens import Doc

import spacy_sbd
from spacy_sbd import InputError

TWO = "今日は晴れです明日は雨が降ります"


def texts(doc):
    return [sentence.text_with_ws for sentence in doc.sents]


def annotations(doc):
    return [(t.text, t.is_sent_start, t._.sbd_score, t._.sbd_clause) for t in doc]


def configured(**settings):
    nlp = spacy_sbd.load()
    nlp.replace_pipe("sbd_svm", "sbd_svm", config=settings)
    return nlp


def test_sets_every_token_and_scores_the_boundary(bundled):
    doc = bundled(TWO)
    assert texts(doc) == ["今日は晴れです", "明日は雨が降ります"]
    assert {token.is_sent_start for token in doc} == {True, False}
    assert doc[4]._.sbd_score > 0.9 > 0.1 > doc[2]._.sbd_score


@pytest.mark.parametrize("text", ["", "はい", "えー", "。", " ", "「", "」」", "\n\n"])
def test_tiny_inputs(bundled, text):
    assert texts(bundled(text)) == [text] * bool(text)


def test_tags_the_three_clause_levels(bundled):
    doc = bundled(
        "雨が降ったので電車で行ったんですけれども遅れてしまいましたそれで先生に謝りました"
    )
    levels = {doc[t.i - 1].text: t._.sbd_clause for t in doc if t._.sbd_clause}
    assert levels == {"で": "weak", "も": "strong", "た": "absolute"}


def test_strong_clauses_cut_only_on_request(bundled):
    text = "昨日は雨だったんですけれども今日は晴れています"
    assert texts(bundled(text)) == [text]
    assert texts(configured(strong_clauses=True)(text)) == [text[:14], text[14:]]


def test_lower_threshold_gives_more_sentences(sample_text):
    counts = [len(texts(configured(threshold=t)(sample_text))) for t in (0.05, 0.5, 0.99)]
    assert counts[0] > counts[1] > counts[2]
    with pytest.raises(InputError, match="from 0 to 1"):
        configured(threshold=2)


@pytest.mark.parametrize(
    "sentences",
    [
        ["第一章。", "音の話。", "始めます"],
        ["本当？", "すごい！！", "行こう。"],
        ["「雨です。帰りました」と話していました。", "それだけです。"],
        ["「行くよ。」", "「私も。」", "二人は出かけた。"],
        ["そう思うん。ですけれども違いました。"],
        ["東。京に行きました。"],
        ["値は3.5です。", "example.comを見てください。"],
        ["https://example.com/a?b=1を見てください。", "OKです。"],
        ["雨でした。", "ですから帰りました。", "でも楽しかったです。"],
        ["「まず晴れです。", "次は雨です。"],
    ],
)
def test_marks(bundled, sentences):
    assert texts(bundled("".join(sentences))) == sentences


def test_keeps_preset_boundaries_unless_told_to_overwrite(bundled):
    def preset(nlp):
        doc = nlp.make_doc(TWO)
        doc[2].is_sent_start, doc[4].is_sent_start = True, False
        return texts(nlp(doc))

    assert preset(bundled) == ["今日は", "晴れです明日は雨が降ります"]
    assert preset(configured(overwrite=True)) == texts(bundled(TWO))


@pytest.mark.parametrize("spaced", [False, True])
def test_keeps_a_users_tokens(bundled, spaced):
    words = ["今日は", "晴れ", "で", "す", "明日", "は", "雨が降り", "ます"]
    doc = bundled(Doc(bundled.vocab, words, [spaced] * len(words)))
    assert [token.text for token in doc] == words
    assert [sentence.start for sentence in doc.sents] == [0, 4]


def test_tokens_may_be_merged_between_components(bundled):
    doc = bundled.get_pipe("sbd_clauses")(bundled.make_doc(TWO))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert texts(bundled.get_pipe("sbd_svm")(doc)) == texts(bundled(TWO))


def test_pipe_equals_call_and_loses_no_text(bundled, sample_text):
    rng = random.Random(1)
    inputs = []
    for _ in range(150):
        start = rng.randrange(len(sample_text))
        characters = list(sample_text[start : start + rng.choice([0, 1, 5, 40, 300])])
        for _ in range(rng.choice([0, 0, 3, 20])):
            characters.insert(rng.randint(0, len(characters)), rng.choice("。、「」 \n？（）a."))
        inputs.append("".join(characters))
    for text, doc in zip(inputs, bundled.pipe(inputs), strict=True):
        assert "".join(texts(doc)) == text
        assert annotations(doc) == annotations(bundled(text)), text


def test_missing_or_misplaced_components_say_what_to_do():
    nlp = spacy.blank("ja")
    nlp.add_pipe("sbd_svm")
    with pytest.raises(InputError, match=r"add_pipe\('sbd_clauses', before='sbd_svm'\)"):
        nlp(TWO)
    nlp.add_pipe("sbd_clauses", first=True)
    assert len(texts(nlp(TWO))) == 2
    timed = spacy_sbd.from_words([("はい", 0, 1), ("どうぞ", 2, 3)])
    with pytest.raises(InputError, match=r"add_pipe\('sbd_pauses'"):
        nlp(spacy_sbd.to_doc(nlp, timed))
    nlp.add_pipe("sbd_punctuation", first=True)
    with pytest.raises(InputError, match=r"add_pipe\('sbd_svm'"):
        nlp(TWO)
