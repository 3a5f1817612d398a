import ginza
import pytest
import spacy

import spacy_sbd
from spacy_sbd import InputError


@pytest.fixture(scope="module")
def parser():
    return spacy_sbd.add_to(spacy.load("ja_ginza"))


def starts(doc):
    return {sentence.start_char for sentence in doc.sents}


def test_parses_inside_our_sentences(parser, bundled, sample_text):
    doc, expected = parser(sample_text[:3000]), starts(bundled(sample_text[:3000]))
    assert 2 * len(starts(doc) & expected) / (len(starts(doc)) + len(expected)) >= 0.95
    for sentence in doc.sents:
        assert [token.dep_ for token in sentence].count("ROOT") == 1
        assert all(sentence.start <= token.head.i < sentence.end for token in sentence)


def test_lifts_the_length_limit_and_keeps_ginzas_tokens(parser):
    assert len(parser.make_doc("国家公務員です" * 4000)) == 8000
    ginza.set_split_mode(parser, "A")
    try:
        assert [token.text for token in parser("国家公務員です")] == ["国家", "公務", "員", "です"]
    finally:
        ginza.set_split_mode(parser, None)


def test_adding_twice_changes_nothing(parser):
    names = list(parser.pipe_names)
    assert spacy_sbd.add_to(parser).pipe_names == names
    assert names.index("sbd_svm") < names.index("parser")


def test_after_the_parser_says_where_to_go(parser):
    with pytest.raises(InputError, match="before='parser'"):
        parser.get_pipe("sbd_svm")(parser("晴れです雨です"))


def test_other_languages_are_refused():
    with pytest.raises(InputError, match="Japanese"):
        spacy_sbd.add_to(spacy.blank("en"))
