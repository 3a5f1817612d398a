import json
import re

import pytest

from corpus.archives import read_ids
from corpus.sources import (
    aozora,
    chats,
    council,
    diet,
    koniwa,
    meetings,
    model_written,
    roleplay,
    wikipedia,
    written,
)


def encoded(value):
    return json.dumps(value).encode()


def chat(*turns):
    utterances = [{"interlocutor_id": turn[0], "text": turn[2:]} for turn in turns]
    return encoded({"utterances": utterances})


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["A:昨日は、", "A:雨でした", "B:そうですね"], ["昨日は、雨でした", "そうですね"]),
        (["A:暑いので", "A:家にいます"], ["暑いので家にいます"]),
        (["A:こんにちは", "A:暑いですね"], ["こんにちは", "暑いですね"]),
        (["A:@くま いいですね笑 行きたい♪"], ["いいですね", "行きたい"]),
        (["A:笑顔がいい(^^)"], ["笑顔がいい"]),
        (["A:私は", "B:はい"], ["はい"]),
        (["A:駅前…量産系", "B:なるほど"], ["なるほど"]),
        (["A:店長さん？がいました", "B:へー"], ["へー"]),
    ],
)
def test_chat_turns(turns, expected):
    (document,) = chats.convert_groups({"dialogues/A1.json": chat(*turns)})
    assert document.texts == expected


def test_listed_chats_are_test_and_placeholders_become_names():
    path = f"dialogues/{read_ids('chat_test')[0]}.json"
    (document,) = chats.convert_pairs({path: chat("A:<AB>さんは、", "A:どうですか")})
    assert document.split == "test"
    assert re.fullmatch("[一-龥]+さんは、/どうですか", "/".join(document.texts))


def test_roleplay_is_sorted_by_time_and_reads_as_spoken():
    def row(speaker, start, text):
        return "\t".join([speaker, "", "", str(start), "", "", str(start + 1), *[""] * 4, text])

    export = (
        row("甲", 5, "(R うん)") + "\n" + row("乙", 1, "(F えー）{||み}水{を||}(P)ください<H>。")
    )
    files = {"id/train.id": b"other", "transcriptions/talk/a.txt": export.encode()}
    (document,) = roleplay.convert(files)
    assert document.split == "test"
    sentences = document.reference.to_json()["sentences"]
    assert [(s["speaker"], s["start"], s["text"]) for s in sentences] == [
        ("乙", 1, "えー水ください。"),
        ("甲", 5, "うん"),
    ]


def test_koniwa_radio_is_test_and_stories_lose_their_title():
    texts = ["題", "作者", "「おいで」", "犬が", "来た。"]
    annotation = [
        {"start": n, "end": n + 1, "data": {"text_level0": text, "text_level2": ""}}
        for n, text in enumerate(texts)
    ]
    content = encoded({"annotation": annotation})
    radio, story = koniwa.convert({koniwa.RADIO[0]: content, koniwa.STORIES[0]: content})
    assert (radio.split, story.split) == ("test", "train")
    assert story.texts == ["「おいで」", "犬が来た。"]


def test_meetings_splits():
    def meeting(name):
        return {"id": name, "conversation": [{"ja_sentence": "はい。ええ。"}]}

    files = {
        "dev.json": encoded([meeting("a"), meeting(meetings.DEV_MEETING)]),
        "test.json": encoded([meeting("b")]),
    }
    assert [(d.split, len(d.texts)) for d in meetings.convert(files)] == [
        ("train", 2),
        ("dev", 2),
        ("test", 2),
    ]


def test_council_keeps_only_speech():
    text = "○午前９時開会\n始めます。\n（「はい」と呼ぶ者あり）\n────\n１ 予算について\nどうぞ。"
    script = b"register(" + encoded({"voices": [{"text": text}]}) + b");"
    (document,) = council.convert({"h1-1.js": script})
    assert document.texts == ["始めます。", "どうぞ。"]


def test_diet_merges_dumps_and_drops_heads_and_clock_times():
    def speech(number, text):
        return {"url": f"txt/meeting/{number}", "text": text}

    last = speech(10, "○森委員長終わります。午後一時散会")
    first = [speech(0, "出席者は次のとおり。"), speech(2, "○大臣（林一君）　答えます。それは……")]
    files = {"a": encoded({"data": [last]}), "b": encoded({"speeches": [*first, last]})}
    (document,) = diet.convert(files)
    assert document.texts == ["答えます。", "終わります。"]


def aozora_texts(kind, body):
    text = f"題\n{'-' * 30}\n凡例。\n{'-' * 30}\n{body}\n底本：全集。".replace("\n", "\r\n")
    path = next(path for path in aozora.KINDS if aozora.KINDS[path] == kind)
    documents = aozora.convert({path: text.encode("cp932")})
    return [text for document in documents for text in document.texts]


def test_fiction_cuts_after_dialogue_unless_it_is_quoted():
    body = "一［＃見出し］\n「もう帰るよ」彼《かれ》は立った。\n「待って」\nと妹が言った。"
    assert aozora_texts("fiction", body) == [
        "「もう帰るよ」",
        "彼は立った。",
        "「待って」と妹が言った。",
    ]


def test_old_kana_is_left_out():
    assert aozora_texts("fiction", "「さうだと思ふ」\n「待つてゐる」") == []


def test_plays_keep_only_spoken_lines():
    body = "幕が開く。\n父　（座る）ただいま。\n父　誰か。\n場所　居間。\n父　おい……。"
    assert aozora_texts("plays", body) == ["ただいま。", "誰か。", "おい。"]


def test_wikipedia_skips_asides():
    article = "# S-ID:1\n猫は動物。\n# S-ID:2 括弧始:（\nねこ。\n# S-ID:3\n一覧\n"
    (document,) = wikipedia.convert({"wiki1.org": article.encode()})
    assert document.texts == ["猫は動物。"]


def test_written_comes_in_blocks():
    documents = written.convert({"ja_gsd-ud-test.conllu": "# text = 雨だ。\n\n".encode() * 61})
    assert [(d.split, d.id, len(d.texts)) for d in documents] == [
        ("test", "ja_gsd-ud-test/0", 60),
        ("test", "ja_gsd-ud-test/1", 1),
    ]


def test_model_written_documents_open_at_titles(tmp_path):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev" / "calls.txt").write_text("# 一\nはい。\n\nええ。\n# 二\nどうも。\n", "utf-8")
    assert [(d.source, d.split, d.texts) for d in model_written.convert(tmp_path)] == [
        ("model_calls", "dev", ["はい。", "ええ。"]),
        ("model_calls", "dev", ["どうも。"]),
    ]
