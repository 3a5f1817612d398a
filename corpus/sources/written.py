"""UD Japanese GSD: unrelated written sentences, in blocks."""

import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, stem
from corpus.documents import Document
from spacy_sbd.training.references.reference import Reference

ARCHIVE = Archive(
    "UD_Japanese-GSD",
    {"ja_gsd-ud-dev.conllu", "ja_gsd-ud-test.conllu"},
    "77b8fc6878282bf8b415d8e319ee374acc9d1d5a69ba55f0c14a32b0328a3f89",
)
BLOCK = 60


def convert(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        name = stem(path)
        sentences = re.findall(r"^# text = (.+)$", content.decode(), re.MULTILINE)
        for number, start in enumerate(range(0, len(sentences), BLOCK)):
            block = sentences[start : start + BLOCK]
            yield Document("written", name.rpartition("-")[2], Reference(f"{name}/{number}", block))
