import hashlib
import json
from collections import Counter

import pytest

from corpus import recordings
from corpus.archives import read_ids, split_of, stem
from corpus.documents import read_documents
from corpus.recordings import Excerpt, excerpts, write_recordings
from corpus.sources import civictech, conversation, recognised
from spacy_sbd.errors import InputError

TALK = ["雨が降りました。", "傘はありますか？", "持っています。"]
GREETINGS = ["おはよう。", "こんにちは。", "こんばんは。", "ようこそ。", "始めます。"]


def items(key, texts):
    return json.dumps({key: [{"text": text} for text in texts]}).encode()


def texts(documents):
    return [text for document in documents for text in document.texts]


@pytest.mark.parametrize(
    "head",
    [
        "[0:15] 甲：",
        "甲：",
        "**甲：** ",
        "**00:15 甲**：",
        "**(0:15 - 0:20)**\n**甲:** ",
        "**[甲]**\n",
    ],
)
def test_civictech_layouts_give_the_same_speech(head):
    turns = [
        "入り口を広げたい。",
        *GREETINGS[1:],
        "雨です（笑）。",
        *TALK,
        "ありがとうございました。",
    ]
    lines = ["文字に起こしました。", "### 出演", "* **甲**：司会", *(head + turn for turn in turns)]
    transcript = "\n\n".join([*lines, "（音楽）", "---", "以上が要約です。"])
    files = {"ep.json": json.dumps({"transcript": transcript}).encode()}
    assert texts(civictech.convert(files)) == ["雨です。", *TALK, "ありがとうございました。"]


def test_conversation_is_never_training_text_and_loses_its_notes():
    talk = (
        "＠場所：台所\nF001："
        + "".join(GREETINGS)
        + "\nM002：それで、（うん）\n煮た＊＊＊の。＜笑い＞"
    )
    files = {f"{name}.txt": talk.encode() for name in read_ids("conversation")}
    documents = list(conversation.convert(files))
    assert Counter(document.split for document in documents) == {"dev": 15, "test": 13}
    assert documents[0].texts == ["それで、煮たの。"]


def test_captions_are_joined_and_lose_their_sound_notes():
    captions = ["雨が降り", "[拍手]", "ました。傘はあり", "ますか?持っています", "。"]
    assert texts(recognised.convert_koganei({"a.json": items("entries", captions)})) == TALK


def test_whisper_text_is_taken_only_while_it_punctuates():
    segments = [*TALK, "駅まで歩く", "遠い", "急ごう。"]
    assert texts(recognised.convert_gaikiyoku({"a.json": items("segments", segments)})) == TALK


def test_diarised_turns_lose_their_jingle():
    turns = [TALK[0], "ITトリオ。", "傘 は あり", "ます か？", TALK[2]]
    assert texts(recognised.convert_it_trio({"a.json": items("segments", turns)})) == TALK


def test_turn_heads_and_narration_go():
    text = f"題\n00:00:01 ナレーション\n始まります。\n00:00:09 甲\n{TALK[0]}傘は\n00:00:12 乙\n"
    content = f"{text}ありますか？{TALK[2]}\n".encode()
    assert texts(recognised.convert_meta_creative({"a.txt": content})) == TALK


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_no_labelled_excerpt_is_training_text(split):
    excerpt = next(e for e in excerpts().values() if (e.kind, e.split) == ("diarised", split))
    first, last = excerpt.items
    turns = [f"{'内' if first <= n < last else '外'}側の{n}番です。" for n in range(last + 9)]
    kept = "".join(texts(recognised.convert_it_trio({excerpt.path: items("segments", turns)})))
    assert "内" not in kept
    assert ("外" in kept) == (split == "train")


@pytest.mark.parametrize("source", ["civictech", "koganei", "conversation"])
def test_dev_and_test_are_listed_files_and_share_none(source):
    dev, test = (set(read_ids(f"{source}_{split}")) for split in ("dev", "test"))
    assert not dev & test
    assert dev | test < set(read_ids(source))


def test_a_labelled_file_in_a_held_out_text_set_is_held_out_alike():
    for excerpt in excerpts().values():
        splits = {split_of(source, stem(excerpt.path)) for source in ("koganei", "gaikiyoku")}
        assert "test" not in splits or excerpt.split == "test"
        assert "dev" not in splits or excerpt.split != "test"


def test_recordings_keep_their_shape_and_are_cut_at_the_offsets(tmp_path, monkeypatch):
    spoken = ["前置き", "雨です、傘は", "3本。", "結び"]
    segments = [{"start": 900 * n, "text": text} for n, text in enumerate(spoken)]
    content = json.dumps({"text": "".join(spoken), "segments": segments, "language": "ja"})
    sha256 = hashlib.sha256("雨です傘は3本".encode()).hexdigest()
    excerpt = Excerpt("whisper", "dev", "talks/a.json", "segments", [1, 3], sha256, [3])
    monkeypatch.setattr(recordings, "excerpts", lambda: {excerpt.path: excerpt})

    write_recordings({excerpt.path: content.encode()}, tmp_path)
    written = json.loads((tmp_path / "dev/whisper/a.json").read_bytes())
    assert written == {"text": "雨です、傘は3本。", "segments": segments[1:3], "language": "ja"}
    [reference] = read_documents(tmp_path / "dev/whisper/reference.jsonl")
    assert (reference.id, reference.texts) == ("a", ["雨です", "傘は3本"])

    with pytest.raises(InputError, match="not the text"):
        write_recordings({excerpt.path: items("segments", ["別の", "話"])}, tmp_path)
