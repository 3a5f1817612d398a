"""Damaged files give a sound transcript or an InputError. Set FUZZ_EXAMPLES for a long run."""

import json
import os
import random
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_sbd.errors import InputError
from spacy_sbd.readers.dispatch import read_bytes
from spacy_sbd.readers.objects import from_segments, from_words
from spacy_sbd.transcript.backchannels import without_backchannels
from tests.readers.layouts import LAYOUTS, random_talk

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sbd.InputWarning")
fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 15)),
    derandomize="FUZZ_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ODD_VALUES = [None, True, -1, 0, 1e308, 10**400, float("nan"), float("inf"), "", " ", "。", "1"]
ODD_VALUES += ["\ud800", "a\x00", "はい はい", [], {}, [[]], [{}], [None], {"text": "あ"}]
ODD_TEXTS = ["", "\n", "\n\n", " ", "\t", '"', "-", "-->", ":", "9" * 30, "99", "nan", "inf", "<u>"]
ODD_TEXTS += ["</u>", "<v A>", "<00:01.000>", "A：", "&#0;", "&#xd800;", ",", "[", "{", "。", "<"]
EDITS = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 99)), min_size=1, max_size=4)


def assert_sound(transcript):
    count = len(transcript.speakers)
    transcript.text.encode()
    assert "".join(transcript.texts) == transcript.text
    assert all(transcript.texts)
    assert not re.search(r"[\x00\n]|  ", transcript.text)
    columns = (transcript.starts, transcript.ends, transcript.pauses, transcript.breaks)
    assert {len(column) for column in columns} == {count} == {len(transcript.offsets) - 1}
    assert not (transcript.pauses < 0).any()
    for speaker in set(transcript.speakers):
        own = [name == speaker for name in transcript.speakers]
        times = np.c_[transcript.starts, transcript.ends][own]
        assert not np.isinf(times).any()
        # A cue may end after the next one starts, but nothing comes before an earlier start.
        # Corrected sentences alone keep whatever order and times a person gave them.
        assert transcript.sentences or not (times < np.fmax.accumulate(times[:, :1])).any()
        assert not (times < 0).any()


def check(text, name):
    try:
        transcripts = read_bytes(text.encode(), source=name)
    except InputError as error:
        assert str(error).startswith(name)
        assert "\n" not in str(error)
    else:
        for transcript in transcripts:
            assert_sound(transcript)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


@fuzz
@given(edits=EDITS)
def test_damaged_files(sample, edits):
    check_damaged(sample.read_text("utf-8"), sample.name, edits)


@pytest.mark.parametrize("name", LAYOUTS)
def test_damaged_layouts(name):
    dice = random.Random(name)
    for _ in range(fuzz.max_examples):
        edits = [(dice.randrange(9999), dice.randrange(99)) for _ in range(dice.randint(1, 4))]
        check_damaged(LAYOUTS[name](random_talk(dice, 3)), name, edits)


def check_damaged(text, name, edits):
    tokens = re.findall(r"\w+|\W", text)
    for place, choice in edits:
        tokens[place % len(tokens)] = ODD_TEXTS[choice % len(ODD_TEXTS)]
    check("".join(tokens), name)
    if "json" in name:
        one_line = text.count("\n") == 1
        records = json.loads(text if one_line else "[" + text.replace("}\n{", "},{") + "]")
        spots = list(places(records))
        for place, choice in edits:
            holder, key = spots[place % len(spots)]
            holder[key] = ODD_VALUES[choice % len(ODD_VALUES)]
        check(json.dumps(records), name)


TIMES = st.none() | st.floats() | st.floats(0, 9)
TEXTS = st.sampled_from(["はい", "。", "」次", " ", "", "a", "今日は 雨", "です"])


@settings(fuzz, max_examples=fuzz.max_examples * 10)
@given(st.lists(st.tuples(TEXTS, TIMES, TIMES, st.sampled_from(["A", "B", None])), max_size=12))
def test_any_times_lose_no_text(rows):
    for make in (from_words, from_segments):
        transcript = make(rows)
        assert_sound(transcript)
        kept, given = transcript.text.replace(" ", ""), "".join(r[0] for r in rows).replace(" ", "")
        # Segments that are out of order go to their times.
        assert kept == given if make is from_words else sorted(kept) == sorted(given)
        rest, lifted = without_backchannels(transcript)
        assert_sound(rest)
        text = rest.text
        for backchannel in reversed(lifted):
            text = text[: backchannel.position] + backchannel.text + text[backchannel.position :]
        assert text == transcript.text
