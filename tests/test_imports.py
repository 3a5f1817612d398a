"""Each way in loads only what it needs."""

import pytest

import spacy_sbd


@pytest.mark.parametrize(
    ("work", "unwanted"),
    [
        ("import spacy_sbd; spacy_sbd.__version__", {"spacy"}),
        ("import spacy_sbd.cli.main", {"spacy", "numpy"}),
        ("import spacy_sbd; spacy_sbd.read", {"spacy", "srt", "webvtt", "praatio", "defusedxml"}),
        ("import spacy; spacy.blank('en')", {"sklearn", "kenlm", "spacy_sbd.pipeline.svm"}),
        (
            "import spacy_sbd; spacy_sbd.split('晴れです雨です', punctuate=True)",
            {"sklearn", "kenlm", "ja_ginza"},
        ),
    ],
)
def test_heavy_modules_stay_unloaded(python, work, unwanted):
    assert python("-c", f"import sys; {work}; print({unwanted} & set(sys.modules))") == "set()\n"


def test_every_public_name_resolves():
    assert all(callable(getattr(spacy_sbd, name)) for name in spacy_sbd.__all__)
    assert not hasattr(spacy_sbd, "nothing")
