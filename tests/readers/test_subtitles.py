from pathlib import Path

import pytest
from numpy import nan
from numpy.testing import assert_allclose

from spacy_sbd.readers.dispatch import read
from spacy_sbd.transcript.transcript import Break

FIXTURES = Path(__file__).parent / "fixtures"


def vtt(*cues):
    blocks = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n" for n, cue in enumerate(cues))
    return "\n".join(["WEBVTT\n", *blocks])


def srt(*cues):
    times = "00:00:{:02},000 --> 00:00:{:02},000"
    return "\n".join(f"{n}\n{times.format(n, n + 1)}\n{cue}\n" for n, cue in enumerate(cues))


@pytest.mark.parametrize("form", [srt, vtt])
@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["電車ある", "いはバス"], "電車あるいはバス"),
        (["こ ん に ち は", "今 日 は 2 0 日 で す"], "こんにちは今日は20日です"),
        (["New", "York\nCity"], "New York City"),
        (["1 &lt; 2 と R&D と <x>"], "1 < 2とR&Dと<x>"),
        (["はい"] * 30, "はい" * 30),
        (["はい\nはい"] * 5, "はい" * 10),
        (["はい", "はい\nそうです"], "はいはいそうです"),
        (["春", "春\nはい", "はい\nはい", "はい\n秋"], "春はいはい秋"),
        (["<u>は</u>い", "はい", "は<u>い</u>"] * 2, "はいはい"),
        (['<font color="red">はい</font>'] * 2, "はいはい"),
        (["", "はい", ""], "はい"),
    ],
)
def test_each_spoken_word_comes_out_once(load, form, cues, text):
    transcript = load(form(*cues))
    assert transcript.text == text
    assert not (transcript.breaks & Break.LINE).any()


@pytest.mark.parametrize("name", ["rolling.vtt", "karaoke.srt"])
def test_repeated_lines_give_word_times(name):
    transcript = read(FIXTURES / name)
    assert transcript.timing == "words"
    assert_allclose(transcript.starts, [1, 1.3, 1.4, 1.7, 3, 3.4, 3.5, 3.8])


def test_rolling_captions_survive_an_editor_that_strips_lines(load):
    text = (FIXTURES / "rolling.vtt").read_text("utf-8")
    assert load(text.replace(" \n", "\n")) == load(text)


@pytest.mark.parametrize("cue", ["<v 田中>どうぞ</v>\n<v.loud B>はい", "田中：どうぞ\n[B]: はい"])
def test_two_voices_in_a_cue(load, cue):
    transcript = load(vtt(cue))
    assert (transcript.texts, transcript.speakers) == (["どうぞ", "はい"], ("田中", "B"))
    assert_allclose([transcript.starts, transcript.ends], [[0, nan], [nan, 1]])


def test_elan_tiers_are_speakers():
    transcript = read(FIXTURES / "walk.eaf")
    assert (transcript.speakers, transcript.exact_speakers) == (("田中", "佐藤"), True)


def test_textgrid_tiers_are_speakers(load):
    tier = '"IntervalTier"\n"{}"\n0\n3\n1\n{}\n3\n"{}"\n'.format
    head = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n3\n<exists>\n2\n'
    transcript = load(head + tier("B", 2, "はい") + tier("A", 0, '""雨""です'))
    assert (transcript.texts, transcript.speakers) == (['"雨"です', "はい"], ("A", "B"))
