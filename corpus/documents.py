"""A talk with its place in the corpus, which is kept as SPLIT/SOURCE.jsonl."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_sbd.files import write_atomically
from spacy_sbd.training.references.examples import to_jsonl
from spacy_sbd.training.references.reference import Reference

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Document:
    source: str
    split: str
    reference: Reference

    @property
    def id(self) -> str:
        return self.reference.id

    @property
    def texts(self) -> list[str]:
        """The sentences, with their marks."""
        return self.reference.sentences

    def first(self, count: int) -> "Document":
        return replace(self, reference=self.reference.excerpt(0, count))


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    write_atomically(path, to_jsonl(document.reference for document in documents))


def read_documents(path: Path) -> list[Document]:
    """Read `SPLIT/SOURCE.jsonl`."""
    with path.open(encoding="utf-8") as lines:
        references = [Reference.from_json(json.loads(line)) for line in lines]
    return [Document(path.stem, path.parent.name, reference) for reference in references]
