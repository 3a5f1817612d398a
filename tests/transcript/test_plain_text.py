import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from spacy_sbd.readers.objects import from_text
from spacy_sbd.transcript.plain_text import TextCleaner
from spacy_sbd.transcript.speaker_labels import opening_length
from spacy_sbd.transcript.transcript import Break

SPEECH = "今日は晴れですね明日は雨が降るそうです"


@pytest.mark.parametrize(
    ("raw", "texts", "breaks"),
    [
        ("", [], []),
        (" \n", [], []),
        (SPEECH, [SPEECH], [0]),
        ("晴れですね　明日は雨です", ["晴れですね", "明日は雨です"], [0, Break.SPACE]),
        ("晴れですね \r\n\r\n 明日は雨です\n", ["晴れですね", "明日は雨です"], [0, Break.LINE]),
        (" ".join(SPEECH), [SPEECH], [0]),
        ("今日 は 晴れ です ね 明日 は 雨 が 降る そう です", [SPEECH], [0]),
        ("こ れ は G o o g l e で す", ["これはGoogleです"], [0]),
        ("これは Google  Cloud\nRun の話です", ["これはGoogle Cloud Runの話です"], [0]),
        ("\ufeffは\x00い\ud800", ["はい"], [0]),
    ],
)
def test_white_space(raw, texts, breaks):
    transcript = from_text(raw)
    assert (transcript.texts, transcript.breaks.tolist()) == (texts, breaks)
    assert transcript.timing == "none"


@pytest.mark.parametrize(
    "name",
    ["田中", "山田 太郎", "佐藤さん", "Speaker 1", "話者2", "A", "ゆき", "聞き手", "司会（林）"],
)
@pytest.mark.parametrize("colon", ["：", ": "])
def test_a_head_names_the_speaker_until_the_next(name, colon):
    transcript = from_text(f"{name}{colon}3時です\nそうです\n[SPEAKER_00]:\nはい")
    assert transcript.texts == ["3時です", "そうです", "はい"]
    assert transcript.speakers == (name, name, "SPEAKER_00")
    assert not transcript.exact_speakers
    assert from_text("田中：はい\n鈴木：ええ").exact_speakers


@pytest.mark.parametrize(
    "line",
    [
        "10：30に始めます",
        "午前10:30に始めます",
        "https://example.com/を見ます",
        "C:\\dataに置きます",
        "理由は次の通りです：雨です",
        "注意：滑ります",
        "つまり：雨です",
        "比率は3：2です",
    ],
)
def test_an_ordinary_colon_is_no_head(line):
    transcript = from_text(line)
    assert (transcript.text, transcript.speakers) == (line, (None,))


def by_character(pieces):
    return [
        (character, speaker, 0 if index else flags)
        for text, speaker, flags in pieces
        for index, character in enumerate(text)
    ]


FRAGMENTS = [
    " ",
    " ",
    "　",
    "\n",
    "\r\n",
    "\x00",
    "田中：",
    "B: ",
    "：",
    "10",
    "a",
    "Cloud",
    "/",
    "…",
]
FRAGMENTS += ["。", ".", "は", "です", "そうですね", "は い ", "G o ", "東京都", "さん", SPEECH]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=60), st.integers(1, 12))
@example(["山田　太郎：はい"], 1)
def test_a_stream_of_chunks_equals_the_whole_text(fragments, size):
    text, cleaner = "".join(fragments), TextCleaner()
    # Once a speaker is named, a colon further on than a stream waits for makes them unknown.
    for line in map(str.strip, text.splitlines()[1:]):
        assume(line.replace(":", "：").find("：") < opening_length(line))
    pieces = [p for at in range(0, len(text), size) for p in cleaner.feed(text[at : at + size])]
    pieces += cleaner.flush()
    whole = from_text(text)
    assert by_character((p.text, p.speaker, p.breaks) for p in pieces) == by_character(
        zip(whole.texts, whole.speakers, whole.breaks.tolist(), strict=True)
    )


@pytest.mark.parametrize(("chunk", "most"), [("は", 25), ("東", 25), ("東 ", 25), ("ab ", 33)])
def test_a_stream_holds_little_back(chunk, most):
    cleaner, released = TextCleaner(), ""
    for count in range(1, 200):
        released += "".join(piece.text for piece in cleaner.feed(chunk))
        assert count * len(chunk.strip()) - len(released.replace(" ", "")) <= most
