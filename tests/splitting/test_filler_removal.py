import random

import pytest

from spacy_sbd import Stream, from_segments, split


def texts(speech, **options):
    return [sentence.text for sentence in split(speech, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("えー、今日は、えーと、晴れです。", "今日は、晴れです。"),
        ("今日はあのー晴れです。", "今日は晴れです。"),
        ("えーと、あのー、えっと、始めます。", "始めます。"),
        ("あの人はその本を読みました。", "あの人はその本を読みました。"),
        ("そのうち行きます。", "そのうち行きます。"),
        ("そのすぐ後に来ました。", "そのすぐ後に来ました。"),
        ("あの、駅はどこですか。", "駅はどこですか。"),
        ("あの私は反対です。", "私は反対です。"),
        ("そのやっぱり無理です。", "やっぱり無理です。"),
        ("あのえーと駅に行きます。", "駅に行きます。"),
        ("ええ、行きます。", "ええ、行きます。"),
        ("味はまあまあです。", "味はまあまあです。"),
        ("彼は「えー」と言いました。", "彼は「えー」と言いました。"),
        ("行きます。えーと。帰ります。", "行きます。帰ります。"),
        ("それがですね、えー。", "それがですね。"),
        ("言語はPython、えー、Javaです。", "言語はPython、Javaです。"),
        ("今回はPythonえーJavaを使います。", "今回はPython Javaを使います。"),
        ("それはすげえーな。", "それはすげえーな。"),
        ("いいえー、違います。", "いいえー、違います。"),
        ("どうーでしょう。", "どうーでしょう。"),
        ("たくさんーあります。", "たくさんーあります。"),
        ("いい\nえー次です。", "いい次です。"),
        ("駅に着きましてえーバスに乗りました。", "駅に着きましてバスに乗りました。"),
        ("えーとですね、明日は休みです。", "明日は休みです。"),
        ("えーとねこが好きです。", "ねこが好きです。"),
        ("えー", ""),
        ("えっと、ですね、明日は休みです。", "明日は休みです。"),
        ("え、続いて、ま、予算の話です。", "続いて、予算の話です。"),
        ("まあ週末にあの新しい棚を買いました。", "週末に新しい棚を買いました。"),
        ("えーと、先月のその売上の話です。", "先月の売上の話です。"),
        ("えー、あの人はその結果を見ました。", "あの人はその結果を見ました。"),
        ("そのなんか変なんです。", "なんか変なんです。"),
    ],
)
def test_dropping_fillers(text, expected):
    found = texts(text, drop_fillers=True)
    assert "".join(found) == expected
    assert all(found)


def test_a_demonstrative_before_a_pause_is_a_filler():
    def words(pause):
        return [("あの", 0, 0.3), ("店", 0.3 + pause, 1.2), ("です", 1.2, 1.5)]

    assert texts(words(0), drop_fillers=True) == ["あの店です"]
    (sentence,) = split(words(0.6), drop_fillers=True)
    assert (sentence.text, sentence.start) == ("店です", 0.9)


@pytest.mark.parametrize(
    "text",
    [
        "あの映画は面白かったです。",
        "そのゆっくりとした動きが好きです。",
        "その僕が選ばれました。",
        "あー見えて几帳面です。",
        "それはえー感じですね。",
        "てめえーと怒鳴った。",
        "おまえー、遅いぞ。",
        "早く帰りてえー。",
        "すみませんー。",
        "お願いしまーす。",
        "あーちゃんを呼んで。",
        "まあくんと遊びます。",
        "あのね、聞いて。",
        "えー！",
        "え、本当ですか？",
        "「えーと」",
        "明日でいいですか。えー。",
        "これで決まりです。うーん。次に進みます。",
    ],
)
def test_words_names_and_responses_stay(text):
    assert "".join(texts(text, drop_fillers=True)) == text


def test_a_speakers_only_reply_stays():
    talk = "佐藤：来られますか。えーと。\n高橋：えーと。あのー。\n佐藤：えーと。では来週にします。"
    for marks, reply in (("trust", "あのー。"), ("judge", "えーと。あのー。")):
        found = split(talk, drop_fillers=True, marks=marks)
        assert [(s.speaker, s.text) for s in found] == [
            ("佐藤", "来られますか。"),
            ("高橋", reply),
            ("佐藤", "では来週にします。"),
        ]


def test_a_reply_that_overlaps_stays():
    speech = from_segments(
        [("資料を明日までに", 0, 2, "A"), ("うーん", 1.5, 2, "B"), ("送ります。", 2, 3, "A")]
    )
    assert "うーん" in texts(speech, drop_fillers=True)


@pytest.mark.parametrize("seed", range(4))
def test_a_stream_drops_the_same_fillers_and_no_other_word(seed):
    dice = random.Random(seed)
    phrases = [
        "資料を",
        "会議で",
        "来週の予定を",
        "確認します",
        "送りました",
        "あの棚に",
        "その案を",
    ]
    fillers = ["えー", "まあ", "あのー", "え", "えーと。", "、", "\n佐藤：", "\n高橋："]
    text = "".join(dice.choice(fillers if dice.random() < 0.15 else phrases) for _ in range(150))
    stream = Stream(drop_fillers=True)
    found = [s for at in range(0, len(text), 7) for s in stream.feed(text[at : at + 7])]
    found += stream.flush()
    assert found == split(text, drop_fillers=True)
    written = "".join(sentence.text for sentence in found)
    for word in ("資料を", "会議で", "来週の予定を", "確認します", "送りました", "棚に", "案を"):
        assert written.count(word) == text.count(word)
