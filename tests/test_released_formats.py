"""Pipelines that 0.1.0 trained on corpus/sample, and what it made of the sample's dev text."""

import json
from pathlib import Path

import pytest

import spacy_sbd

FOLDER = Path(__file__).parent / "fixtures" / "format_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("kind", ["linear", "cubic"])
def test_a_format_1_pipeline_streams(kind):
    text = "".join(filter(str.isalnum, "".join(text for text, _ in EXPECTED[kind])))[:400]
    stream = spacy_sbd.Stream(nlp=FOLDER / kind)
    early = [sentence for character in text for sentence in stream.feed(character)]
    assert len(early) > 5
    assert early + stream.flush() == spacy_sbd.split(text, nlp=FOLDER / kind)


@pytest.mark.parametrize("kind", EXPECTED)
def test_a_format_1_pipeline_splits_as_it_did_and_can_be_saved_again(kind, tmp_path):
    text = "".join(filter(str.isalnum, "".join(text for text, _ in EXPECTED[kind])))
    spacy_sbd.load(FOLDER / kind).to_disk(tmp_path)
    for folder in (FOLDER / kind, tmp_path):
        found = spacy_sbd.split(text, nlp=folder, punctuate=kind == "punctuation")
        assert [[sentence.text, sentence.score] for sentence in found] == EXPECTED[kind]
