import io
import json
import pickle

import numpy as np
import pytest
import spacy

import spacy_sbd
from spacy_sbd import InputError


def scores(nlp, text):
    return [(token.is_sent_start, token._.sbd_score, token._.sbd_clause) for token in nlp(text)]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    spacy_sbd.load().to_disk(folder)
    return folder


def test_round_trips(bundled, saved, sample_text):
    empty = spacy.blank("ja")
    for name in bundled.pipe_names:
        empty.add_pipe(name, config={} if name == "sbd_pauses" else {"weights": None})
    with pytest.raises(InputError, match="has not been trained"):
        empty("晴れです")
    copies = [
        spacy_sbd.load(saved),
        pickle.loads(pickle.dumps(bundled)),
        empty.from_bytes(bundled.to_bytes(exclude=["tokenizer"])),
    ]
    for nlp in copies:
        assert scores(nlp, sample_text[:2000]) == scores(bundled, sample_text[:2000])
    assert copies[0].max_length == bundled.max_length


def test_weights_may_be_a_file(saved):
    nlp = spacy.blank("ja")
    nlp.add_pipe("sbd_clauses", config={"weights": str(saved / "sbd_clauses/model.npz")})
    assert nlp("晴れです明日は雨です")[2]._.sbd_clause == "absolute"
    nlp.add_pipe("sbd_svm", config={"weights": str(saved / "sbd_clauses/model.npz")})
    with pytest.raises(InputError, match="not weights for 'sbd_svm'"):
        nlp("晴れです")


def newer_format(data):
    buffer = io.BytesIO()
    np.savez(buffer, header=np.frombuffer(json.dumps({"format_version": 99}).encode(), np.uint8))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("sbd_svm/model.npz", lambda data: data[: len(data) // 2], "truncated"),
        ("sbd_svm/model.npz", lambda data: b"", "truncated"),
        ("sbd_svm/model.npz", lambda data: data[:900] + bytes(90) + data[990:], "damaged"),
        ("sbd_svm/model.npz", lambda data: pickle.dumps({}), "damaged"),
        ("sbd_clauses/model.npz", newer_format, "format version 99"),
        ("meta.json", lambda data: data[:20], "truncated"),
    ],
)
def test_a_bad_model_says_so(saved, file, damage, message):
    whole = (saved / file).read_bytes()
    (saved / file).write_bytes(damage(whole))
    try:
        with pytest.raises(InputError, match=message):
            spacy_sbd.load(saved)
    finally:
        (saved / file).write_bytes(whole)


def test_a_missing_model_says_so(tmp_path):
    with pytest.raises(InputError, match="not a trained pipeline"):
        spacy_sbd.load(tmp_path / "nothing")


def test_bundled_weights_are_small_and_hold_no_objects(root):
    files = list((root / "spacy_sbd/pretrained").glob("*.npz"))
    assert sum(file.stat().st_size for file in files) <= 20_000_000
    assert len(files) == 4
    for file in files:
        with np.load(file, allow_pickle=False) as archive:
            assert json.loads(dict(archive)["header"].tobytes())["format_version"] == 2
