"""What `FORMAT_VERSION` promises: the values that saved weights are indexed by."""

import pytest

from spacy_sbd.doc.batch import Batch
from spacy_sbd.japanese.lexicon import COLUMNS
from spacy_sbd.models.svm.templates import Templates

WORDS = {
    "word": [4238644655, 4108050209, 3140009863, 3077482768],
    "norm": [617002611, 698108040, 15049996, 630988444],
    "reading": [456540225, 704303762, 575401546, 2111776325],
    "tag": [68021806, 2670743919, 175888548, 1136852346],
    "type": [0, 0, 2245694392, 3821265929],
    "form": [0, 0, 974321005, 974321005],
    "kind": [68021806, 2670743919, 897456611, 2263975320],
    "pos": [68021806, 2670743919, 388165043, 3888859901],
    "shape": [2743466070, 2670743919, 388165043, 29379613],
    "ending": [2258404292, 1421320458, 3849642364, 404101126],
    "role": [6, 1, 8, 12],
    "traits": [17408, 0, 0, 10240],
    "length": [2, 1, 2, 2],
    "morae": [2, 2, 2, 2],
}
HASHES = {
    "word-1": [4158136582, 1961017035, 3967536257],
    "pos-1 word+1s": [484014768, 239904239, 1604432031],
    "norm-1c role-1 word+1p": [1971564973, 1157348202, 1903624348],
}


@pytest.fixture(scope="module")
def words(bundled):
    return Batch([bundled.make_doc("えー３人が行きましたよね")]).words


def test_lexicon_columns(words):
    assert {name: words.columns[name][[4, 5, 8, 9]].tolist() for name in COLUMNS} == WORDS


def test_template_hashes(words):
    gaps = words.gaps[[0, 3, 6]]
    assert {spec: Templates([spec]).hashes(words, gaps)[0].tolist() for spec in HASHES} == HASHES
