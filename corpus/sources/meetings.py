"""The AMI Meeting Parallel Corpus: meetings translated into Japanese with their fillers."""

import json
from collections.abc import Iterator

from corpus.archives import Archive, Files
from corpus.documents import Document
from corpus.sentences import cut
from spacy_sbd.training.references.reference import Reference

ARCHIVE = Archive(
    "AMI-Meeting-Parallel-Corpus",
    {"dev.json", "test.json"},
    "9ee9e9423ba82962ccd2538bd4dd393768efa8e690791200c57ef91b7a7490db",
)
DEV_MEETING = "EN2003a"


def convert(files: Files) -> Iterator[Document]:
    for path, split in (("dev.json", "train"), ("test.json", "test")):
        for meeting in json.loads(files[path]):
            turns = (turn["ja_sentence"] for turn in meeting["conversation"])
            sentences = [sentence for turn in turns for sentence in cut(turn)]
            name = meeting["id"]
            yield Document(
                "meetings", "dev" if name == DEV_MEETING else split, Reference(name, sentences)
            )
