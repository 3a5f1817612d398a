"""One random talk, written in every layout, gives the same words, speakers and times."""

import random
import warnings

import numpy as np
import pytest

from spacy_sbd import Transcript
from spacy_sbd.readers.live import read_live
from tests.readers.layouts import LAYOUTS, random_talk, whole_text

UNTIMED = {"plain.txt", "brackets.txt", "untimed minutes.txt"}
LIVE = ["teams.txt", "old teams.txt", "zoom.txt", "meet.txt", "notta.txt", "time first.txt"]
LIVE += ["premiere.txt", "notes.txt", "minutes.txt", "panel.txt", "console.log", "print.txt"]
LIVE += ["talk.sbv", "talk.lrc", "segments.json", "openai-stream.json", "vosk.json"]


def assert_holds(transcript, talk, written, name):
    assert transcript.text == whole_text(talk)
    offsets = np.cumsum([0, *(len(whole_text([turn])) for turn in talk)])
    firsts = transcript.offsets.searchsorted(offsets[:-1])
    if talk[0][0] in written:
        assert [transcript.speakers[first] for first in firsts] == [turn[0] for turn in talk]
    else:
        assert not transcript.has_speakers
    if name not in UNTIMED:
        assert transcript.starts[firsts] == pytest.approx([turn[1] for turn in talk], abs=0.01)
        ends = transcript.ends[transcript.offsets.searchsorted(offsets[1:]) - 1]
        slack = 0.5 if name == "sherpa-onnx.json" else 0.01  # it gives only onsets
        assert np.isnan(ends).all() or ends == pytest.approx([t[2] for t in talk], abs=slack)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_talk_back(load, name, seed):
    talk = random_talk(random.Random(seed))
    written = LAYOUTS[name](talk)
    saved = written.replace("\n", "\r\n" if seed % 2 else "\n")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        transcript = load(saved.encode(["utf-8", "cp932", "utf-16", "euc_jp"][seed]), name)
    assert_holds(transcript, talk, written, name)


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize("name", LIVE)
def test_a_stream_gives_it_too(name, size):
    talk = random_talk(random.Random(size))
    talk = [(("森川 直子", "話者 2")[n % 2], *turn[1:]) for n, turn in enumerate(talk)]
    written = LAYOUTS[name](talk)
    parts = list(read_live(written[at : at + size] for at in range(0, len(written), size)))
    assert_holds(Transcript.concatenate([part for part in parts if part.text]), talk, written, name)
