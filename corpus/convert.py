"""From the archives to the corpus: `python -m corpus.convert ASSETS OUTPUT`."""

import sys
from collections import defaultdict
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from corpus.archives import Files
from corpus.documents import SPLITS, Document, write_documents
from corpus.holdout import without_overlap
from corpus.recordings import excerpts, write_recordings
from corpus.sources import (
    aozora,
    chats,
    civictech,
    conversation,
    council,
    diet,
    koniwa,
    meetings,
    model_written,
    recognised,
    roleplay,
    wikipedia,
    written,
)
from spacy_sbd.errors import InputError

CONVERTERS = (
    (roleplay.ARCHIVE, roleplay.convert),
    (koniwa.ARCHIVE, koniwa.convert),
    (meetings.ARCHIVE, meetings.convert),
    (chats.PAIR_ARCHIVE, chats.convert_pairs),
    (chats.GROUP_ARCHIVE, chats.convert_groups),
    (council.ARCHIVE, council.convert),
    (diet.ARCHIVE, diet.convert),
    (aozora.ARCHIVE, aozora.convert),
    (wikipedia.ARCHIVE, wikipedia.convert),
    (written.ARCHIVE, written.convert),
    (civictech.ARCHIVE, civictech.convert),
    (recognised.KOGANEI, recognised.convert_koganei),
    (recognised.GAIKIYOKU, recognised.convert_gaikiyoku),
    (recognised.IT_TRIO, recognised.convert_it_trio),
    (recognised.META_CREATIVE, recognised.convert_meta_creative),
)
PART_LENGTH = 250
TEST_LENGTH = 250
TEST_LENGTHS = {"meetings": 200, "civictech": 200, "conversation": 200, "koganei": 200}
# Dev takes the opening of several long talks, not all of one, and over half of it is real talk.
DEV_LENGTHS = {
    "council": 175,
    "group_chat": 40,
    "wikipedia": 20,
    "diet": 350,
    "civictech": 200,
    "conversation": 200,
    "gaikiyoku": 170,
    "koganei": 150,
}


def read_sources(assets: Path) -> tuple[list[Document], Files]:
    """Every source's documents, and the recognisers' files that have a labelled excerpt."""
    documents = [*model_written.convert(model_written.FOLDER)]
    labelled: Files = {}
    for archive, convert in (progress := tqdm(CONVERTERS, unit="archive")):
        progress.set_description(archive.name)
        files = archive.read(assets)
        documents.extend(convert(files))
        labelled |= {path: files[path] for path in files.keys() & excerpts().keys()}
    try:
        documents.extend(conversation.convert(conversation.ARCHIVE.read(assets)))
    except InputError as error:
        print(f"Going on without the conversation dev and test sets. {error}", file=sys.stderr)
    return documents, labelled


def arrange(documents: list[Document]) -> list[Document]:
    """Remove overlap between the splits, on whole documents, then bring them to length."""
    train, dev, test = ([d for d in documents if d.split == s and d.texts] for s in SPLITS)
    dev = without_overlap(dev, test)
    train = without_overlap(train, test + dev)
    dev = [d.first(DEV_LENGTHS.get(d.source, len(d.texts))) for d in dev]
    test = [d.first(TEST_LENGTHS.get(d.source, TEST_LENGTH)) for d in test]
    return [part for document in train + dev for part in _parts(document)] + test


def _parts(document: Document) -> list[Document]:
    """Equal parts of about `PART_LENGTH` sentences."""
    length = len(document.texts)
    most = ceil(length / max(round(length / PART_LENGTH), 1))
    return [replace(document, reference=part) for part in document.reference.parts(most)]


def write_corpus(documents: list[Document], output: Path) -> None:
    files = defaultdict(list)
    for document in documents:
        files[output / document.split / f"{document.source}.jsonl"].append(document)
    # A source that was renamed or left out must not live on in the corpus.
    for stale in {*output.glob("*/model_*.jsonl"), *output.glob("*/conversation.jsonl")} - {*files}:
        stale.unlink()
    print(f"{'set':30}{'documents':>10}{'sentences':>11}{'characters':>12}")
    for path, group in sorted(files.items()):
        write_documents(path, group)
        texts = [text for document in group for text in document.texts]
        name = f"{path.parent.name}/{path.stem}"
        print(f"{name:30}{len(group):10,}{len(texts):11,}{sum(map(len, texts)):12,}")


def main(
    assets: Annotated[Path, typer.Argument(help="Folder of the archives.")],
    output: Annotated[Path, typer.Argument(help="Folder for the corpus.")],
) -> None:
    """Convert every source to OUTPUT/{train,dev,test}/SOURCE.jsonl and OUTPUT/recordings."""
    try:
        documents, labelled = read_sources(assets)
        write_corpus(arrange(documents), output)
        write_recordings(labelled, output / "recordings")
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
