RESOLVE = """
import importlib.metadata, spacy
for point in importlib.metadata.distribution("spacy_sbd").entry_points:
    if point.group.startswith("spacy_") and point.group != "spacy_factories":
        assert getattr(spacy.registry, point.group.removeprefix("spacy_")).get(point.name)
nlp = spacy.blank("ja", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_sbd.Tokenizer.v1"}}})
for name in ("sbd_pauses", "sbd_clauses", "sbd_svm", "sbd_punctuation"):
    nlp.add_pipe(name)
print(len(list(nlp("今日は晴れです明日は雨です").sents)))
"""
LOADED = """
import sys, spacy
{}
print(sorted(name for name in {} if name in sys.modules))
"""


def test_registered_names_need_no_import(python):
    assert python("-c", RESOLVE).strip() == "2"


def test_other_pipelines_do_not_pay_for_us(python):
    heavy = ("sklearn", "kenlm", "spacy_sbd.pipeline.svm")
    assert python("-c", LOADED.format("spacy.blank('en')", heavy)).strip() == "[]"


def test_splitting_loads_no_training_library(python):
    work = "import spacy_sbd; spacy_sbd.split('晴れです雨です', punctuate=True)"
    assert python("-c", LOADED.format(work, ("sklearn", "kenlm", "ja_ginza"))).strip() == "[]"
