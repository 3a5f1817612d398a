import gzip
import pickle
import sys

import pytest
import spacy

from spacy_sbd.errors import InputError
from spacy_sbd.pipeline.component import PRETRAINED
from spacy_sbd.training.corpus import Corpus

ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-1\t<unk>
-99\t<s>
-3\t</s>
-1\tです
-1\t明日

\\2-grams:
-0.1\tです </s>
-0.1\t<s> 明日

\\end\\
"""


def pipeline(**config):
    nlp = spacy.blank(
        "ja", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_sbd.Tokenizer.v1"}}}
    )
    nlp.add_pipe("sbd_pauses")
    nlp.add_pipe("sbd_slm", config=config)
    return nlp


def sentences(doc):
    return [sentence.text for sentence in doc.sents]


@pytest.fixture(scope="module")
def bundled():
    return pipeline()


@pytest.fixture
def arpa(tmp_path):
    path = tmp_path / "mine.arpa"
    path.write_text(ARPA, encoding="utf-8")
    return path


def test_bundled_model_splits_speech(bundled):
    expected = ["えーと今日は音声認識の話をします", "まず背景を説明しますね", "質問はありますか"]
    doc = bundled("".join(expected))
    assert sentences(doc) == expected
    assert all(sentence[0]._.sbd_score > 0.5 for sentence in doc.sents)
    assert (PRETRAINED / "sbd_slm.npz").stat().st_size <= 8_000_000


def test_spacys_own_tokenizer_and_spaced_words_give_the_same_boundary(bundled):
    nlp = spacy.blank("ja")
    nlp.add_pipe("sbd_slm", source=bundled)
    assert sentences(nlp("今日は晴れです明日は雨です")) == ["今日は晴れです", "明日は雨です"]
    assert sentences(bundled("今日 は 晴れ です 明日 は 雨 です"))[1] == "明日 は 雨 です"


def test_marks_and_given_boundaries_are_kept(bundled):
    assert sentences(bundled("今日の天気。明日の予定。")) == ["今日の天気。", "明日の予定。"]
    doc = bundled.make_doc("今日は晴れです明日は雨です")
    doc[2].is_sent_start, doc[4].is_sent_start = True, False
    assert sentences(bundled(doc)) == ["今日は", "晴れです明日は雨です"]


@pytest.mark.parametrize(
    ("rule", "pause", "after_basic_form", "after_negative"),
    [
        ("never", 0.0, True, True),
        ("conditional", 0.0, True, False),
        ("always", 0.0, False, False),
        ("always", 0.1, False, False),
        ("conditional", 0.5, True, True),
        ("always", 0.5, True, True),
        ("conditional", None, True, True),
        ("always", None, True, True),
    ],
)
def test_pause_rules(arpa, rule, pause, after_basic_form, after_negative):
    nlp = pipeline(weights=str(arpa), pause_rule=rule, beta=50.0)  # every candidate is taken
    for first, expected in (("私は行く", after_basic_form), ("私は行かない", after_negative)):
        doc = nlp.make_doc(first + "彼")
        doc[-1]._.sbd_pause = pause
        assert sentences(nlp(doc)) == ([first, "彼"] if expected else [first + "彼"])


@pytest.mark.parametrize("compressed", [False, True])
def test_users_model_is_used_and_travels_with_the_pipeline(arpa, tmp_path, compressed):
    if compressed:
        arpa.write_bytes(gzip.compress(arpa.read_bytes()))
    nlp = pipeline(weights=str(arpa))
    nlp.to_disk(tmp_path / "saved")
    pickled, text = pickle.dumps(nlp), "晴れです明日は行く私も"
    assert sentences(nlp(text)) == ["晴れです", "明日は行く私も"]
    arpa.unlink()
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickled)):
        assert sentences(copy(text)) == ["晴れです", "明日は行く私も"]


def test_training_keeps_a_users_model_and_tunes_beta(arpa, tmp_path):
    (tmp_path / "talk.txt").write_text("本を読む。私は行く。彼も来る。", encoding="utf-8")
    nlp, corpus = pipeline(weights=str(arpa)), Corpus(tmp_path / "talk.txt")
    assert len(sentences(nlp("私は行く彼も"))) == 1
    nlp.get_pipe("sbd_slm").initialize(lambda: corpus(nlp), nlp=nlp, dev=corpus)
    assert sentences(nlp("私は行く彼も")) == ["私は行く", "彼も"]
    assert nlp.get_pipe("sbd_slm").trained.vocabulary.model.contents() == arpa.read_bytes()


@pytest.mark.parametrize("contents", [None, b"", b"\xff\xfe\x00broken", ARPA[:60].encode()])
def test_missing_or_broken_model_is_named(tmp_path, contents):
    path = tmp_path / "broken.arpa"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(InputError, match=r"broken\.arpa: cannot be read"):
        pipeline(weights=str(path))("晴れです")


def test_missing_kenlm_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(InputError, match=r"spacy_sbd\[slm\]"):
        pipeline()
