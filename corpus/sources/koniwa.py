"""Koniwa: two radio talks for testing and four read stories, with phrase times."""

import json
from collections.abc import Iterator

from corpus.archives import Archive, Files, stem
from corpus.documents import Document
from corpus.sentences import Phrase, timed_reference
from spacy_sbd.training.references.punctuated_text import is_quoted

RADIO = ("amagasaki__2011_04_20", "free_culture_2012__1")
STORIES = ("tnc__gongitsune", "tnc__kumonoito", "tnc__nezuminoyomeiri", "tnc__tebukurowokaini")
ARCHIVE = Archive(
    "koniwa",
    {f"data/{name.partition('__')[0]}/{name}.json" for name in RADIO + STORIES},
    "c915a6c569a977b0a740b7662c14840fca3106febc48a70e59e47df71965382d",
)
TITLE_AND_AUTHOR = 2


def convert(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        phrases = [
            Phrase(a["data"]["text_level2"] or a["data"]["text_level0"], a["start"], a["end"])
            for a in json.loads(content)["annotation"]
        ]
        if stem(path) in RADIO:
            yield Document(
                "radio", "test", timed_reference(stem(path), [phrases], inside_quotes=False)
            )
        else:
            passages = _passages(phrases[TITLE_AND_AUTHOR:])
            yield Document("stories", "train", timed_reference(stem(path), passages))


def _passages(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    """Break after a line of dialogue, whose 」 ends a sentence without a mark."""
    passage: list[Phrase] = []
    for phrase in phrases:
        last = passage[-1].text if passage else ""
        if last.endswith("」") and not is_quoted(last, phrase.text):
            yield passage
            passage = []
        passage.append(phrase)
    yield passage
