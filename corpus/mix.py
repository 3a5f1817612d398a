"""Weighs the training sources against each other: `python -m corpus.mix OUT.jsonl`."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple
from zlib import crc32

import typer

from corpus.documents import Document, read_documents
from spacy_sbd.files import write_atomically
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.examples import to_jsonl
from spacy_sbd.training.references.reference import Reference

_CHARACTERS_PER_WORD = 1.8  # with marks
_ALL = 10**9
# A held-out talk is read this often, each time with other simulated evidence.
_HELD_OUT_COPIES = 6
_RECORDING_WEIGHT = 12.0


class Share(NamedTuple):
    characters: int  # the most to take
    weight: float
    held_out: float = 0.0  # the share of its talks that teach only how evidence is weighed


# Text that resembles speech is scarce, so it counts for more.
SHARES = {
    "civictech": Share(_ALL, 2.0, 0.05),
    "koganei": Share(_ALL, 2.0, 0.06),
    "gaikiyoku": Share(_ALL, 2.0, 0.08),
    "it_trio": Share(_ALL, 0.8),
    "meta_creative": Share(_ALL, 1.0),
    "roleplay": Share(_ALL, 7.0, 0.1),
    "meetings": Share(_ALL, 7.0, 0.1),
    "stories": Share(_ALL, 1.0),
    "model": Share(_ALL, 2.2, 0.04),
    "model_articles": Share(_ALL, 3.5, 0.04),
    "model_prose": Share(_ALL, 3.5),
    "wikipedia": Share(_ALL, 3.0, 0.02),
    "chat": Share(4_000_000, 0.5, 0.005),
    "group_chat": Share(_ALL, 0.9, 0.02),
    "council": Share(4_000_000, 0.55, 0.008),
    "diet": Share(_ALL, 0.7, 0.008),
    "aozora_plays": Share(500_000, 0.4, 0.02),
    "aozora_talks": Share(_ALL, 0.6),
    "aozora_fiction": Share(700_000, 0.4),
}
# These have no licence for their text, so they stay out of a model that lists words.
REAL_TALK = ("civictech", "koganei", "gaikiyoku", "it_trio", "meta_creative")


def share_of(source: str) -> Share:
    return SHARES.get(source) or SHARES[source.partition("_")[0]]


def take(documents: list[Document], characters: float) -> Iterator[Document]:
    """An even spread of the documents, the same on every machine."""
    for document in sorted(documents, key=lambda document: crc32(document.id.encode())):
        if characters <= 0:
            return
        characters -= _length(document)
        yield document


def _length(document: Document) -> int:
    return sum(map(len, document.texts))


def mix(folder: Path, words: int = 0, without: Collection[str] = ()) -> Iterator[Reference]:
    """Times are dropped: nearly every timed utterance here is one sentence, unlike real speech."""
    paths = [path for path in sorted(folder.glob("*.jsonl")) if path.stem not in without]
    sources = {path.stem: read_documents(path) for path in paths}
    sizes = {
        source: min(share_of(source).characters, sum(map(_length, documents)))
        for source, documents in sources.items()
    }
    # A small mix draws on each source by the root of its size, so that speech is not crowded out.
    scale = words * _CHARACTERS_PER_WORD / sum(size**0.5 for size in sizes.values())
    for source, documents in sources.items():
        for document in take(documents, scale * sizes[source] ** 0.5 if words else sizes[source]):
            talk = Reference(
                f"{source}/{document.id}", document.texts, verbatim=source in REAL_TALK
            )
            yield talk if words else replace(talk, weight=share_of(source).weight)


def with_held_out(talks: list[Reference], recordings: Path, output: Path) -> list[Reference]:
    """The talks, with some held out, and then the labelled recordings, which all are."""
    taught, held = [], []
    for talk in talks:
        if crc32(talk.id[::-1].encode()) / 2**32 < share_of(talk.id.partition("/")[0]).held_out:
            held.append(replace(talk, held_out=True, copies=_HELD_OUT_COPIES, weight=1.0))
        else:
            taught.append(talk)
    for path in sorted(recordings.glob("*/reference.jsonl")):
        for talk in read_references(path):
            heard = os.path.relpath(path.with_name(f"{talk.id}.json"), output.parent)
            held.append(replace(talk, held_out=True, recognised=heard, weight=_RECORDING_WEIGHT))
    return taught + held


def main(
    output: Path,
    corpus: Path = Path("build/corpus"),
    words: Annotated[int, typer.Option(help="Make an unweighted mix of about this size.")] = 0,
    hold_out: Annotated[bool, typer.Option(help="Add what teaches a network's SVM.")] = False,
    listable: Annotated[bool, typer.Option(help="Only text whose words may be listed.")] = False,
) -> None:
    talks = list(mix(corpus / "train", words, REAL_TALK * listable))
    if hold_out:
        talks = with_held_out(talks, corpus / "recordings" / "train", output)
    write_atomically(output, to_jsonl(talks))


if __name__ == "__main__":
    typer.run(main)
