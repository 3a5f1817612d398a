import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import spacy_sbd

PROGRAM = """
import json, multiprocessing, sys
import spacy_sbd

def sentences(text, nlp):
    return [sentence.text for sentence in nlp(text).sents]

def timed(nlp, texts):
    for text in texts:
        words = [(c, i / 5, i / 5 + (0.2 if i % 7 else 0.05), i // 50) for i, c in enumerate(text)]
        yield spacy_sbd.to_doc(nlp, spacy_sbd.from_words(words))

if __name__ == "__main__":
    nlp, texts = spacy_sbd.load(), json.load(open(sys.argv[2]))
    if sys.argv[1] == "dask":
        from dask.distributed import Client

        with Client(n_workers=2, threads_per_worker=2, dashboard_address=None) as client:
            shared = client.scatter([nlp], broadcast=True, hash=False)[0]
            found = client.gather(client.map(sentences, texts, nlp=shared))
        expected = [sentences(text, nlp) for text in texts]
    else:
        multiprocessing.set_start_method(sys.argv[1])
        found, expected = (
            [
                spacy_sbd.sentences(doc)
                for inputs in (texts, timed(nlp, texts))
                for doc in nlp.pipe(inputs, n_process=count, batch_size=2)
            ]
            for count in (2, 1)
        )
    assert found == expected
    print(sum(map(len, found)))
"""


@pytest.fixture
def talks(sample_text):
    return [sample_text[start : start + 400] for start in range(0, 3200, 400)]


def test_eight_threads_give_the_serial_result(talks, bundled):
    def split(nlp, text):
        return spacy_sbd.sentences(nlp(text * 6))

    fresh = spacy_sbd.load()
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(split, [fresh] * 32, talks * 4))
    assert found == [split(bundled, text) for text in talks] * 4


@pytest.mark.parametrize("method", ["fork", "spawn", "dask"])
def test_other_processes_give_the_serial_result(method, talks, tmp_path, python):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "talks.json").write_text(json.dumps(talks))
    assert int(python(tmp_path / "program.py", method, tmp_path / "talks.json")) > 50
