"""Input that is long, tiny, repeated, quoted or already tokenized."""

import subprocess
import sys

from spacy.tokens import Doc

import spacy_sbd
from spacy_sbd import from_segments
from tests.speech import SENTENCES, TEXT, texts


def test_hundreds_of_repeats_are_all_kept():
    thanks = "ご視聴ありがとうございました"
    assert texts(from_segments((thanks, at * 2, at * 2 + 2) for at in range(600))) == [thanks] * 600


def test_three_hours_without_a_mark(bundled, tmp_path):
    text, expected = TEXT * 3600, SENTENCES * 3600
    assert [sentence.text for sentence in spacy_sbd.sentences(bundled(text))] == expected
    assert texts("会議は終わりました" + text)[1:] == expected  # every chunk now falls elsewhere
    (path := tmp_path / "long.txt").write_text(text, "utf-8")
    output = subprocess.check_output([sys.executable, "-m", "spacy_sbd", "split", path])
    assert output.decode().split() == expected


def test_given_tokens_boundaries_quotations_and_tiny_inputs(bundled):
    words = ["今日は", "会議が", "ありました", "明日は", "休みです"]
    doc = bundled(
        Doc(bundled.vocab, words, [False] * 5, sent_starts=[True, True, None, False, None])
    )
    assert [token.text for token in doc] == words
    assert [sentence.text for sentence in doc.sents] == ["今日は", TEXT[3:]]
    quotation = "「今日は晴れです。昨日は降りました」と話していました"
    assert [texts(text) for text in (quotation, "", "はい", "えー")] == [
        [quotation],
        [],
        ["はい"],
        ["えー"],
    ]
