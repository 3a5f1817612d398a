import pytest

from spacy_sbd.readers.objects import from_segments, from_text
from spacy_sbd.transcript.backchannels import Backchannel, without_backchannels


def test_overlapping_responses_are_lifted_out():
    original = from_segments(
        [
            ("昨日は駅まで", 0, 2, "A"),
            ("はい", 1, 1.3, "B"),
            ("うんうん。", 1.5, 2.2, "C"),
            ("歩いて", 3, 4, "A"),
            ("ええ", 4.1, 4.3, "B"),
            ("行きました", 4.4, 5, "A"),
        ]
    )
    transcript, lifted = without_backchannels(original)
    assert transcript.texts == ["昨日は駅まで", "歩いて", "行きました"]
    assert transcript.speakers == ("A",) * 3
    assert transcript.pauses[1:].tolist() == [1, 0.4]
    assert lifted == [
        Backchannel(6, 6, "はい", 1, 1.3, "B"),
        Backchannel(6, 8, "うんうん。", 1.5, 2.2, "C"),
        Backchannel(9, 16, "ええ", 4.1, 4.3, "B"),
    ]


@pytest.mark.parametrize(
    "turns",
    [
        [("行きますか", 0, 1, "A"), ("はい", 1.1, 1.3, "B"), ("では", 1.4, 2, "A")],
        [("行きましょう", 0, 1, "A"), ("はい", 1.5, 1.8, "B"), ("では", 2.5, 3, "A")],
        [("昨日は", 0, 2, "A"), ("違います", 1, 1.5, "B"), ("雨で", 2, 3, "A")],
        [("昨日は", 0, 2, "A"), ("はい", 1, 1.5, "B"), ("雨で", 2, 3, "C")],
        [],
    ],
)
def test_a_turn_of_its_own_stays(turns):
    original = from_segments(turns)
    transcript, lifted = without_backchannels(original)
    assert transcript is original
    assert lifted == []


def test_untimed_turns_stay():
    assert without_backchannels(from_text("A：昨日は\nB：はい\nA：雨で"))[1] == []
