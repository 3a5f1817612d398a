import random
from pathlib import Path

import numpy as np
import pytest
from spacy.cli.train import train

from spacy_sbd.doc.from_transcript import to_doc
from spacy_sbd.errors import InputError
from spacy_sbd.pipeline.loading import load
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.examples import to_docbin, to_jsonl
from tests.csj_xml import talk_xml

IPUS = [
    (0.5, 2.0, "*えー 雨 な の で<理由節ノデ>"),
    (2.2, 2.4, ""),
    (2.6, 4.6, "休み ます が/並列節ガ/ *明日 は"),
    (5.0, 6.0, "×× さん が 来 ます [文末]"),
]


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "A01M0001.xml"
    path.write_text(text.replace("UTF-8", encoding), encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "shift_jis"])
@pytest.mark.parametrize("every", [False, True])
def test_units_and_labels(tmp_path, encoding, every):
    xml = talk_xml("A01M0001", IPUS, id_on_every_word=every)
    record = read_references(saved(tmp_path, xml, encoding))[0].to_json()
    assert [(sentence["text"], sentence["clauses"]) for sentence in record["sentences"]] == [
        ("えー雨なので休みますが", [[6, "weak"], [11, "strong"]]),
        ("明日は某さんが来ます", [[10, "absolute"]]),
    ]


@pytest.mark.parametrize(("name", "write"), [("c.jsonl", to_jsonl), ("c.spacy", to_docbin)])
def test_examples_have_the_pauses_and_the_labels(tmp_path, name, write):
    (tmp_path / name).write_bytes(write(read_references(saved(tmp_path, talk_xml("A", IPUS)))))
    nlp = load()
    (example,) = Corpus(tmp_path / name)(nlp)
    pauses = {t.text: t._.sbd_pause for t in nlp.get_pipe("sbd_pauses")(example.predicted)[1:]}
    assert {word: pause for word, pause in pauses.items() if pause != 0} == {"休み": 0.6, "某": 0.4}
    clauses = {t.text: t._.sbd_clause for t in example.reference if t._.sbd_clause}
    assert clauses == {"休み": "weak", "明日": "strong"}
    assert [len(sentence.text) for sentence in example.reference.sents] == [11, 10]


def test_each_channel_is_a_talk_with_its_own_pauses(tmp_path):
    ipus = [(0, 1, "*今日 は"), (1.2, 1.5, "*はい", "R"), (2, 3, "雨 です[文末]")]
    left, right = read_references(saved(tmp_path, talk_xml("D01", ipus)))
    assert (left.id, left.sentences) == ("D01-L", ["今日は雨です"])
    assert (right.id, right.sentences) == ("D01-R", ["はい"])
    assert np.nanmax(left.transcript.pauses) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</Talk>", "", "broken XML"),
        ("<Talk ", '<!DOCTYPE Talk [<!ENTITY a "b">]><Talk ', "entities"),
        ('IPUEndTime="00002.000"', "", "IPU 0001 needs"),
        ("00002.000", "00000.100", "IPU 0001 runs from"),
        ("[文末]", "文末", "IPU 0004 has the clause label"),
        ("PlainOrtho", "Other", "without PlainOrthographicTranscription"),
        ("ClauseUnitID", "Other", "no clause units"),
    ],
)
def test_bad_files(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"A01M0001.xml: .*{message}"):
        read_references(saved(tmp_path, talk_xml("A", IPUS).replace(old, new)))


def coin_toss_talk(name, rng):
    """Only the pause tells whether です ends a unit, and no pattern would label は as strong."""
    ipus, time, opens = [], 0.0, True
    for _ in range(60):
        noun = rng.choice(["雨", "雪", "晴れ", "休み"])
        ipus.append((time, time + 1, f"{'*' * opens}今日 は/並列節ガ/ {noun} です[文末]"))
        opens = rng.random() < 0.5
        time += 1.9 if opens else 1
    return talk_xml(name, ipus)


def test_gold_labels_and_pauses_are_learned_by_spacy_train(tmp_path):
    rng = random.Random(0)
    talks = [read_references(saved(tmp_path, coin_toss_talk(f"A{n}", rng)))[0] for n in range(11)]
    (tmp_path / "train.jsonl").write_bytes(to_jsonl(talks[1:]))
    (tmp_path / "dev.jsonl").write_bytes(to_jsonl(talks[:1]))
    overrides = {f"paths.{split}": str(tmp_path / f"{split}.jsonl") for split in ("train", "dev")}
    overrides["initialize.components.sbd_svm.word_classes"] = None
    train(Path(__file__).parents[3] / "configs/svm.cfg", tmp_path / "model", overrides=overrides)

    nlp = load(tmp_path / "model")
    (script,) = read_references(tmp_path / "dev.jsonl")
    doc = nlp(to_doc(nlp, script.transcript))
    assert [sentence.text for sentence in doc.sents] == script.sentences
    assert {doc[token.i + 1]._.sbd_clause for token in doc if token.text == "は"} == {"strong"}
