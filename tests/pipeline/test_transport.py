"""Results that cross a process or a file."""

import multiprocessing
import pickle

import spacy
from spacy.tokens import DocBin

import spacy_sbd
from spacy_sbd import from_words, split
from tests.speech import timed


def test_results_survive_pickle_disk_docbin_and_spawn(bundled, tmp_path, monkeypatch):
    speech = from_words(timed("今日 は 会議 が あり まし た 明日 は 休み です", {"明日": 0.8}))
    expected = split(speech)
    bundled.to_disk(tmp_path)
    for copy in (pickle.loads(pickle.dumps(bundled)), spacy_sbd.load(tmp_path)):
        assert split(speech, nlp=copy) == expected
    stored = DocBin(
        docs=[bundled(spacy_sbd.to_doc(bundled, speech))], store_user_data=True
    ).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(bundled.vocab))
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    docs += bundled.pipe(
        [spacy_sbd.to_doc(bundled, speech) for _ in range(2)], n_process=2, batch_size=1
    )
    assert list(map(spacy_sbd.sentences, docs)) == [expected] * 3
