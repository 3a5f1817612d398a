import pytest

from corpus.stops import HOLE, normalise, plausible_sentences

SOUND = ["雨が降りました。", "傘はありますか？", "持っています。"]
LATER = ["駅まで歩きます。", "遠いですね。", "急ぎましょう。"]


def around(text, **options):
    """What becomes of `text` between two sound stretches."""
    sentences = plausible_sentences("".join([*SOUND, text, *LATER]), **options)
    assert sentences[:3] == SOUND and sentences[-3:] == LATER
    return sentences[3:-3]


def test_marks_get_one_width_and_numbers_keep_theirs():
    assert normalise("えっと, 1,200 円 で 3.5 倍 ?はい，、Next.js です.") == (
        "えっと、1,200円で3.5倍？はい、Next.jsです。"
    )


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("図書。館に寄りました。", "図書館に寄りました。"),
        ("靴が濡れちゃっ。て困りました。", "靴が濡れちゃって困りました。"),
        ("隣の町。の店です。", "隣の町の店です。"),
        ("あの。切符を買いました。", "あの、切符を買いました。"),
    ],
)
def test_evident_faults_are_mended(text, mended):
    assert around(text) == [mended]


@pytest.mark.parametrize(
    "second",
    ["え、次の議題です。", "で、帰りました。", "でも寒い。", "はい。", "もちろん行きます。"],
)
def test_openers_that_look_like_particles_keep_their_stop(second):
    assert around(f"資料を配ります。{second}") == ["資料を配ります。", second]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{n}番の窓を開けて" for n in range(15)) + "帰る。",
        "それで" * 8 + "帰る。",
        "窓を閉めましたそれから帰ります。",
        f"窓を{HOLE}帰ります。",
        "はははは。",
    ],
)
def test_doubtful_sentences_go(text):
    assert around(text) == []


def test_a_short_stretch_between_faults_goes():
    assert around(f"窓を{HOLE}閉める。晴れです。戸を{HOLE}開ける。") == []


def test_a_loop_of_sentences_leaves_one():
    assert around("寒いね。" * 9) == ["寒いね。"]


def test_a_stop_in_mid_phrase_is_an_afterthought_unless_stops_follow_pauses():
    text = "好きです、紅茶が。毎朝飲みます。"
    assert around(text) == ["好きです、紅茶が。", "毎朝飲みます。"]
    assert around(text, stops_at_pauses=True) == []
