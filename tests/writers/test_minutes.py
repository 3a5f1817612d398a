import random
import re

import pytest

from spacy_sbd import InputError, InputWarning, from_segments, render

MEETING = from_segments(
    [("会議を始めます。資料はありますか？", 1, 5, "A"), ("机の上にあります", 65, 67, "B")]
)
BUDGET = "予算の総額は、前年度より増えており、財源の確保が課題です。"
SCHOOL = "学校の給食は、地元野菜を使い、児童の評判も良好です。"


def minutes(*segments, **options):
    blocks = render(from_segments(segments), "minutes", **options).strip().split("\n\n")
    return [tuple(block.split("\n")) for block in blocks]


def in_a_row(texts):
    return [(text, 4 * number, 4 * number + 4, "A") for number, text in enumerate(texts)]


def test_each_turn_is_punctuated_under_its_speaker_and_time():
    assert render(MEETING, "minutes", speakers={"A": "佐藤"}) == (
        "佐藤 [00:00:01]\n会議を始めます。資料はありますか？\n\n"
        "B [00:01:05]\n机の上にあります。\n\n"
    )


def test_two_labels_for_one_person_make_one_turn():
    found = minutes((BUDGET, 0, 4, "1"), (SCHOOL, 4, 8, "2"), speakers={1: "森", "2": "森"})
    assert found == [("森 [00:00:00]", BUDGET + SCHOOL)]


def test_a_wrong_renaming_is_named():
    with pytest.warns(InputWarning, match="no speaker C to rename. Its speakers: A, B"):
        render(MEETING, "minutes", speakers={"C": "森"})
    with pytest.raises(InputError, match="speakers is"):
        render(MEETING, "minutes", speakers="A=森")


def test_a_long_pause_starts_a_paragraph():
    found = minutes((BUDGET, 0, 4, "A"), (BUDGET, 5, 9, "A"), (BUDGET, 30, 34, "A"))
    assert found == [("A [00:00:00]", BUDGET * 2), ("A [00:00:30]", BUDGET)]


def test_a_new_topic_starts_a_paragraph():
    found = minutes(*in_a_row([BUDGET] * 3 + ["続いて、" + SCHOOL] + [SCHOOL] * 3))
    assert [head for head, _ in found] == ["A [00:00:00]", "A [00:00:12]"]
    found = minutes(*in_a_row([BUDGET] * 10 + [SCHOOL] * 15))
    assert [text for _, text in found] == [BUDGET * 10, SCHOOL * 15]


@pytest.mark.parametrize("times", [(1, 1.3), (4.5, 4.8)], ids=["overlapping", "in a pause"])
def test_a_listener_does_not_split_a_turn(times):
    found = minutes((BUDGET, 0, 4, "A"), ("うん。", *times, "B"), (SCHOOL, 5.5, 9, "A"))
    assert found == [("A [00:00:00]", f"{BUDGET}（B：うん）{SCHOOL}")]


def test_a_listener_who_speaks_next_starts_at_their_own_time():
    found = minutes(
        (BUDGET + SCHOOL, 0, 8, "A"), ("うん。", 1, 1.3, "B"), ("私は反対です。", 9, 11, "B")
    )
    assert found == [
        ("A [00:00:00]", f"{BUDGET}（B：うん）{SCHOOL}"),
        ("B [00:00:09]", "私は反対です。"),
    ]


@pytest.mark.parametrize("asking", ["賛成ですか？", "明日までに送ってください。"])
def test_an_answer_is_a_turn(asking):
    found = minutes((asking, 0, 2, "A"), ("はい。", 2.1, 2.4, "B"), (BUDGET, 2.5, 6, "A"))
    assert found[1] == ("B [00:00:02]", "はい。")


def test_marks_have_one_width():
    text = "本当?はい,そうです!Vue.js(仮)は1,500円､3.5割です｡"
    assert re.sub("[、。]", "", render(text, "minutes")).strip() == (
        "本当？はいそうです！Vue.js（仮）は1,500円3.5割です"
    )
    assert render("Is it ready?", "minutes") == "Is it ready?\n\n"


def test_several_recordings_have_headings():
    assert re.findall("^#.*", render([MEETING, MEETING], "minutes"), re.M) == ["# 1", "# 2"]


@pytest.mark.parametrize("seed", range(6))
def test_paragraphs_are_short_in_order_and_lose_nothing(seed):
    rng, time, segments = random.Random(seed), 0.0, []
    for _ in range(50):
        text = rng.choice(
            [BUDGET, SCHOOL * 9, "うん。", "赤い花と、" * 150 + "草です。", "ア" * 700]
        )
        segments.append((text, time, time + len(text) / 7, rng.choice("AAAB")))
        time = segments[-1][2] + rng.choice([0, 0.3, 8])
    heads, texts = zip(*minutes(*segments), strict=True)
    assert max(map(len, texts)) <= 600
    assert [head[2:] for head in heads] == sorted(head[2:] for head in heads)
    said = "".join(segment[0] for segment in segments)
    assert sorted(re.sub(r"\W|[AB]", "", "".join(texts))) == sorted(re.sub(r"\W", "", said))
