import json

import pytest
from spacy import registry
from spacy.tokens import DocBin

from spacy_sbd import InputError

SENTENCES = ["雨が降ったので、帰りましたけど、濡れました。", "明日は晴れますか？", "はい"]
AUGMENTERS = ["plain_style", "variants", "fillers", "marks", "pauses"]


def read(nlp, path, **settings):
    return list(registry.readers.get("spacy_sbd.Corpus.v1")(path, **settings)(nlp))


def augmenter(name):
    return registry.augmenters.get(f"spacy_sbd.{name}.v1")(share=1.0)


def sentences(example):
    return [sentence.text for sentence in example.reference.sents]


def jsonl(folder, sentences):
    path = folder / "corpus.jsonl"
    path.write_text(json.dumps({"id": "talk", "sentences": sentences}))
    return path


def test_labels_come_from_marks_and_stay_off_the_predicted_doc(bundled, tmp_path):
    [example] = read(bundled, jsonl(tmp_path, SENTENCES))
    assert sentences(example) == [
        "雨が降ったので帰りましたけど濡れました",
        "明日は晴れますか",
        "はい",
    ]
    assert [t._.sbd_clause for t in example.reference if t._.sbd_clause] == [
        "weak",
        "strong",
        "absolute",
        "absolute",
    ]
    assert "".join(t._.sbd_punctuation for t in example.reference) == "、、。？"
    assert not example.predicted.user_data
    assert not example.predicted.has_annotation("SENT_START")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_text_gives_the_same_as_jsonl(bundled, tmp_path, encoding):
    path = tmp_path / "TALK.TXT"
    path.write_bytes("\r\n\r\n".join(SENTENCES).encode(encoding))
    [expected] = read(bundled, jsonl(tmp_path, SENTENCES))
    assert [sentences(example) for example in read(bundled, path)] == [sentences(expected)]


def test_gold_clauses_and_pauses_survive_a_docbin(bundled, tmp_path):
    timed = [
        {"text": "雨で帰ります。", "start": 0, "end": 1, "clauses": [[2, "strong"]]},
        {"text": "はい。", "start": 1.8, "end": 2},
    ]
    [example] = read(bundled, jsonl(tmp_path, timed))
    doc = bundled.get_pipe("sbd_pauses")(example.predicted)
    assert doc[-1]._.sbd_pause == 0.8
    example.reference[-1]._.sbd_pause = 0.8
    DocBin(docs=[example.reference], store_user_data=True).to_disk(tmp_path / "talk.spacy")
    [again] = read(bundled, tmp_path / "talk.spacy")
    assert [t._.sbd_clause for t in again.reference] == [None, None, "strong", None, None]
    assert bundled(again.predicted)[-1]._.sbd_pause == 0.8
    [bare] = read(bundled, tmp_path / "talk.spacy", evidence=False)
    assert bundled(bare.predicted)[-1]._.sbd_pause is None


def test_a_boundary_inside_a_token_counts_as_missed(bundled, tmp_path):
    [example] = read(bundled, jsonl(tmp_path, ["行き先は東。", "京です。"]))
    assert sentences(example) == ["行き先は東", "京です"]
    assert bundled.evaluate([example])["boundary_r"] == 0


@pytest.mark.parametrize("name", AUGMENTERS)
def test_augmenters_keep_every_sentence_and_repeat_themselves(
    bundled, tmp_path, sample_sentences, name
):
    path = jsonl(tmp_path, sample_sentences[:60])
    settings = {"copies": 6, "augmenters": {name: augmenter(name)}}
    [plain], changed = read(bundled, path), read(bundled, path, **settings)
    assert [e.text for e in changed] == [e.text for e in read(bundled, path, **settings)]
    assert any(e.text != plain.text or e.predicted.user_data for e in changed)
    for example in changed:
        assert example.predicted.text == example.reference.text
        assert len(sentences(example)) == 60 or (name == "fillers" and len(sentences(example)) > 60)
    [through_spacy] = augmenter(name)(bundled, plain)
    assert len(sentences(through_spacy)) >= 60


def test_plain_style_conjugates(bundled, tmp_path):
    polite = [
        "本を読みました。",
        "駅へ行きました。",
        "字は書きません。",
        "水があります。",
        "高いです。",
    ]
    always = registry.augmenters.get("spacy_sbd.plain_style.v1")(share=1.0, lapses=0.0)
    [example] = read(bundled, jsonl(tmp_path, polite), augmenters={"plain": always})
    assert sentences(example) == ["本を読んだ", "駅へ行った", "字は書かない", "水がある", "高い"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"id": "a", "sentences": ["はい。"]}', "no sentence boundaries"),
        ('{"id": "a", "sentences": ["はい。", "どうぞ。"]}\n{"id": "b"}', "line 2.*'sentences'"),
        ('{"id": "a", "sentences": [1, 2]}', "line 1"),
        ('{"id": "a", "sentences": ["はい', "line 1"),
        ("", "no sentence boundaries"),
    ],
)
def test_a_bad_corpus_is_named(bundled, tmp_path, content, message):
    (tmp_path / "bad.jsonl").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"bad.jsonl.*{message}"):
        read(bundled, tmp_path / "bad.jsonl")


def test_a_verbatim_talk_keeps_its_words(bundled, tmp_path, sample_sentences):
    path = tmp_path / "corpus.jsonl"
    path.write_text(json.dumps({"sentences": sample_sentences[:30], "verbatim": True}))
    [plain] = read(bundled, path)
    [changed] = read(bundled, path, augmenters={name: augmenter(name) for name in AUGMENTERS})
    assert changed.text != plain.text == "".join(filter(str.isalnum, changed.text))


def test_a_recognisers_file_is_labelled_from_its_reference(bundled, tmp_path):
    segments = [
        {"text": "今日は。晴れ", "start": 0, "end": 1},
        {"text": "です。あすは雨", "start": 2, "end": 3},
    ]
    (tmp_path / "heard.json").write_text(json.dumps({"segments": segments}))
    record = {"sentences": ["今日は晴れです。", "明日は雨。"], "recognised": "heard.json"}
    (tmp_path / "corpus.jsonl").write_text(json.dumps(record))
    [example] = read(bundled, tmp_path / "corpus.jsonl")
    assert sentences(example) == ["今日は。晴れです。", "あすは雨"]
    assert [t.text for t in bundled(example.predicted) if t._.sbd_pause] == ["です"]
