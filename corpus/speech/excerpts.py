"""Which text is spoken: about 30 minutes for tuning, from dev, and as much for testing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpus.documents import Document, read_documents
from corpus.speech.phrases import Line, real_script, simulated_script

# Source, number of talks, and characters in each; about 300 characters take a minute.
EXCERPTS = {
    "tune": (
        ("dev/model_lectures", 2, 1100),
        ("dev/model_podcasts", 2, 1050),
        ("dev/model_calls", 2, 600),
        ("dev/meetings", 2, 600),
        ("dev/roleplay", 2, 400),
        ("dev/diet", 2, 750),
    ),
    "test": (("test/roleplay", 3, 350), ("test/meetings", 2, 700), ("test/diet", 2, 750)),
}


def scripts(corpus: Path, use: str) -> Iterator[tuple[str, list[Line]]]:
    """Each talk's id, fit for a file name, and its script."""
    if use == "test":
        for document in read_documents(corpus / "test" / "radio.jsonl"):
            yield _name(document), real_script(document)
    for source, count, characters in EXCERPTS[use]:
        documents = read_documents(corpus / f"{source}.jsonl")
        documents.sort(key=lambda document: -sum(map(len, document.texts)))
        for document in documents[:count]:
            yield _name(document), simulated_script(_ending(document, characters))


def _name(document: Document) -> str:
    return f"{document.source}-{document.id}".replace("/", "-")


def _ending(document: Document, characters: int) -> Document:
    """The last sentences, since minutes open with a roll of names."""
    texts = document.texts
    start = len(texts)
    while start and characters > 0:
        start -= 1
        characters -= len(texts[start])
    return replace(document, reference=document.reference.excerpt(start, len(texts)))
