"""Weighs the training sources against each other: `python -m corpus.mix OUT.jsonl`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from zlib import crc32

import typer

from corpus.documents import Document, read_documents
from spacy_sbd.files import write_atomically

_CHARACTERS_PER_WORD = 1.8  # with marks
_ALL = 10**9


class Share(NamedTuple):
    characters: int  # the most to take
    copies: int  # each is augmented afresh
    weight: float  # of each copy


# Text that resembles speech is scarce, so it is repeated and counts for more.
SHARES = {
    "roleplay": Share(_ALL, 4, 2.0),
    "meetings": Share(_ALL, 4, 2.0),
    "stories": Share(_ALL, 1, 1.0),
    "model": Share(_ALL, 3, 1.4),
    "wikipedia": Share(_ALL, 3, 2.0),
    "chat": Share(_ALL, 1, 0.7),
    "group_chat": Share(_ALL, 1, 1.0),
    "council": Share(_ALL, 1, 0.8),
    "diet": Share(_ALL, 1, 1.5),
    "aozora_plays": Share(500_000, 1, 0.5),
    "aozora_talks": Share(_ALL, 1, 1.0),
    "aozora_fiction": Share(1_000_000, 1, 0.5),
}


def share_of(source: str) -> Share:
    return SHARES["model" if source.startswith("model_") else source]


def take(documents: list[Document], characters: float) -> Iterator[Document]:
    """An even spread of the documents, the same on every machine."""
    for document in sorted(documents, key=lambda document: crc32(document.id.encode())):
        if characters <= 0:
            return
        characters -= _length(document)
        yield document


def _length(document: Document) -> int:
    return sum(map(len, document.texts))


def mix(folder: Path, words: int = 0) -> Iterator[dict[str, Any]]:
    """Times are dropped: nearly every timed utterance here is one sentence, unlike real speech."""
    sources = {path.stem: read_documents(path) for path in sorted(folder.glob("*.jsonl"))}
    sizes = {
        source: min(share_of(source).characters, sum(map(_length, documents)))
        for source, documents in sources.items()
    }
    # A small mix draws on each source by the root of its size, so that speech is not crowded out.
    scale = words * _CHARACTERS_PER_WORD / sum(size**0.5 for size in sizes.values())
    for source, documents in sources.items():
        _, copies, weight = share_of(source)
        for document in take(documents, scale * sizes[source] ** 0.5 if words else sizes[source]):
            record = {"id": f"{source}/{document.id}", "sentences": document.texts}
            yield record if words else {**record, "copies": copies, "weight": weight}


def main(
    output: Path,
    sources: Path = Path("build/corpus/train"),
    words: Annotated[int, typer.Option(help="Make an unweighted mix of about this size.")] = 0,
) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in mix(sources, words))
    write_atomically(output, "".join(lines))


if __name__ == "__main__":
    typer.run(main)
