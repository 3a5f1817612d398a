"""The corpus format: JSON Lines of documents whose sentences keep their punctuation."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy_sbd.files import write_atomically

SPLITS = ("train", "dev", "test")
PART_LENGTH = 250

Sentence = str | dict[str, Any]


@dataclass(frozen=True)
class Document:
    source: str
    split: str
    id: str
    sentences: list[Sentence]

    @property
    def texts(self) -> list[str]:
        return [s if isinstance(s, str) else s["text"] for s in self.sentences]

    def first(self, count: int) -> "Document":
        return replace(self, sentences=self.sentences[:count])

    def parts(self) -> Iterator["Document"]:
        """Equal parts of about `PART_LENGTH` sentences, numbered `id/0`, `id/1` and so on."""
        length = len(self.sentences)
        count = round(length / PART_LENGTH)
        if count < 2:
            yield self
            return
        for n in range(count):
            sentences = self.sentences[n * length // count : (n + 1) * length // count]
            yield replace(self, id=f"{self.id}/{n}", sentences=sentences)


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    records = ({"id": d.id, "sentences": d.sentences} for d in documents)
    write_atomically(path, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))


def read_documents(path: Path) -> list[Document]:
    """Read `SPLIT/SOURCE.jsonl`."""
    with path.open(encoding="utf-8") as lines:
        return [Document(path.stem, path.parent.name, **json.loads(line)) for line in lines]
