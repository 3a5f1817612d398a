"""Excerpts of real recognisers' files, with model-labelled sentence ends."""

import hashlib
import json
import shutil
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from corpus.archives import Files, stem
from corpus.documents import Document, write_documents
from spacy_sbd.errors import InputError
from spacy_sbd.files import write_atomically
from spacy_sbd.training.references.reference import Reference

LABELS = Path(__file__).parent / "labels" / "recordings.jsonl"


@dataclass(frozen=True)
class Excerpt:
    """`json.load(path)[key][items[0]:items[1]]`, and where its sentences end.

    `sha256` and `ends` refer to the items' joined text, with only letters and digits kept.
    """

    kind: str
    split: str
    path: str
    key: str
    items: list[int]
    sha256: str
    ends: list[int]

    def cut_from(self, content: bytes) -> dict[str, Any]:
        """The file as its publisher wrote it, but with the excerpt's items alone."""
        recording = json.loads(content)
        recording[self.key] = recording[self.key][slice(*self.items)]
        if "text" in recording:  # Whisper repeats all its segments here
            recording["text"] = self._text(recording)
        return recording

    def sentences(self, recording: dict[str, Any]) -> list[str]:
        """The labelled sentences of what `cut_from` gave, in letters and digits."""
        letters = "".join(c for c in self._text(recording) if unicodedata.category(c)[0] in "LN")
        if hashlib.sha256(letters.encode()).hexdigest() != self.sha256:
            raise InputError(f"{self.path}: the excerpt is not the text that {LABELS} labels.")
        cuts = sorted({0, *self.ends, len(letters)})
        return [letters[start:end] for start, end in pairwise(cuts)]

    def _text(self, recording: dict[str, Any]) -> str:
        return "".join(item["text"] for item in recording[self.key])


@cache
def excerpts() -> dict[str, Excerpt]:
    """Every labelled excerpt, by its file's path in its repository."""
    rows = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    return {row["path"]: Excerpt(**row) for row in rows}


def write_recordings(files: Files, output: Path) -> None:
    """Write the excerpt of each of `files` as SPLIT/KIND/ID.json, beside a reference.jsonl."""
    # An excerpt that has moved to another split must not stay in its old one.
    shutil.rmtree(output, ignore_errors=True)
    references = defaultdict(list)
    for path, content in sorted(files.items()):
        excerpt = excerpts()[path]
        recording = excerpt.cut_from(content)
        folder = output / excerpt.split / excerpt.kind
        sentences = excerpt.sentences(recording)
        references[folder].append(
            Document(excerpt.kind, excerpt.split, Reference(stem(path), sentences))
        )
        write_atomically(folder / f"{stem(path)}.json", json.dumps(recording, ensure_ascii=False))
    for folder, documents in references.items():
        write_documents(folder / "reference.jsonl", documents)
