"""Stops, speaker changes and silences are judged against the words."""

import random

import pytest

from spacy_sbd import InputError, from_segments, render, split
from spacy_sbd.training.references.dispatch import read_references
from tests.speech import texts


def ends(sentences):
    counts = [sum(map(str.isalnum, sentence)) for sentence in sentences]
    return {sum(counts[:stop]) for stop in range(1, len(counts))}


def f_score(found, true):
    return 2 * len(ends(found) & ends(true)) / (len(ends(found)) + len(ends(true)))


def test_a_careful_persons_punctuation_is_kept(root):
    talks = [
        talk.sentences for talk in read_references(root / "corpus/model_written/dev/calls.txt")
    ]
    found = [text for sentences in talks for text in texts("".join(sentences))]
    assert f_score(found, [text for sentences in talks for text in sentences]) >= 0.98


def test_sentences_are_found_again_once_the_marks_lapse(sample_sentences):
    bare = ["".join(filter(str.isalnum, text)) for text in sample_sentences[20:60]]
    assert f_score(texts("".join(sample_sentences[:20] + bare))[20:], bare) > 0.8


def test_a_recognisers_random_stops_do_little_harm(sample_sentences):
    rng = random.Random(0)
    bare = ["".join(filter(str.isalnum, text)) for text in sample_sentences[:100]]
    text = "".join(letter + "。" * (rng.random() < 0.08) for letter in "".join(bare))
    assert f_score(texts(text), bare) > 0.8 > 0.6 > f_score(texts(text, marks="trust"), bare)


@pytest.mark.parametrize(
    "text", ["切符を。買いました。", "まだ届かなかっ。たんです。", "大。阪に行きます。"]
)
def test_an_impossible_stop_is_overruled_unless_trusted(text):
    assert texts(text) == [text]
    assert texts(text, punctuate=True) == [text.replace("。", "", 1)]
    assert len(texts(text, marks="trust")) == 2


def test_ignored_marks_are_no_evidence():
    assert texts("電車。時刻表を見ます。") == ["電車。", "時刻表を見ます。"]
    assert len(texts("電車。時刻表を見ます。", marks="ignore")) == 1
    with pytest.raises(InputError, match="choose from judge, trust, ignore"):
        split("はい", marks="obey")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("分かりました、。次に進みます、", "分かりました。\n次に進みます。\n"),
        ("分かりました.お願いします。。", "分かりました。\nお願いします。\n"),
        ("「雨だ。帰ろう」と言いました。", "「雨だ。帰ろう」と言いました。\n"),
        ("来る？って聞きました", "来る？って聞きました。\n"),
        ("値は2.5です", "値は2.5です。\n"),
        ("（拍手）", "（拍手）\n"),
        ("♪", "♪\n"),
        ("楽しかったです（笑）", "楽しかったです（笑）。\n"),
        ("始まります♪", "始まります。♪\n"),
    ],
)
def test_punctuating_leaves_one_right_mark(text, written):
    assert render(text, punctuate=True) == written


@pytest.mark.parametrize("phrase", ["走り続けて", "3日ちょっと", "よりかは", "見直して"])
def test_no_comma_is_written_inside_a_word_or_set_phrase(phrase):
    text = "休むよりかは走り続けて3日ちょっとで着いてから計画を見直してまた出発しました"
    assert phrase in render(text, punctuate=True)


def test_a_diarisers_change_inside_a_word_moves_to_the_sentence_end():
    turns = [("荷物はまだ届いてい。", 0, 3, "A"), ("ないんですよそれは大変ですね", 3, 6, "B")]
    assert [(s.speaker, s.text) for s in split(from_segments(turns), punctuate=True)] == [
        ("A", "荷物はまだ届いていないんですよ。"),
        ("B", "それは大変ですね。"),
    ]


def test_a_long_silence_ends_a_sentence_whatever_the_words_and_brackets_say():
    parts = ["「先週の件だけど", "あれ傘が", "戻りました」"]
    assert texts(from_segments((text, 40 * n, 40 * n + 2) for n, text in enumerate(parts))) == parts


def test_a_full_stop_ends_an_english_sentence():
    assert texts("See you.では終わります") == ["See you.", "では終わります"]
    assert texts("It works. Dr. Lee said so.") == ["It works.", "Dr. Lee said so."]


def test_a_named_speaker_takes_over_from_an_unknown_one():
    turns = [("それで予算の件なんですけど", 0, 2, None), ("その話は来週にしましょう", 2, 4, "A")]
    assert [(s.text, s.speaker) for s in split(from_segments(turns))] == [t[::3] for t in turns]
