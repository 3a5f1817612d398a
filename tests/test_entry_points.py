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


def test_registered_names_need_no_import(python):
    assert python("-c", RESOLVE).strip() == "2"
