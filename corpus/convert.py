"""Convert every source to OUTPUT/{train,dev,test}/SOURCE.jsonl."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from corpus.documents import SPLITS, Document, write_documents
from corpus.holdout import without_overlap
from corpus.sources import (
    aozora,
    chats,
    council,
    diet,
    koniwa,
    meetings,
    model_written,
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
)
TEST_LENGTH = 250
TEST_LENGTHS = {"meetings": 200}
# Dev takes the opening of several long meetings, not all of one.
DEV_LENGTHS = {"council": 350, "diet": 350}


def read_sources(assets: Path) -> list[Document]:
    documents = list(model_written.convert(model_written.FOLDER))
    for archive, convert in (progress := tqdm(CONVERTERS, unit="archive")):
        progress.set_description(archive.name)
        documents.extend(convert(archive.read(assets)))
    return documents


def arrange(documents: list[Document]) -> list[Document]:
    """Remove overlap between the splits, on whole documents, then bring them to length."""
    train, dev, test = ([d for d in documents if d.split == s and d.sentences] for s in SPLITS)
    dev = without_overlap(dev, test)
    train = without_overlap(train, test + dev)
    dev = [d.first(DEV_LENGTHS.get(d.source, len(d.sentences))) for d in dev]
    test = [d.first(TEST_LENGTHS.get(d.source, TEST_LENGTH)) for d in test]
    return [part for document in train + dev for part in document.parts()] + test


def write_corpus(documents: list[Document], output: Path) -> None:
    files = defaultdict(list)
    for document in documents:
        files[output / document.split / f"{document.source}.jsonl"].append(document)
    # A model-written file that was renamed or removed must not live on in the corpus.
    for stale in set(output.glob("*/model_*.jsonl")) - set(files):
        stale.unlink()
    print(f"{'set':30}{'documents':>10}{'sentences':>11}{'characters':>12}")
    for path, group in sorted(files.items()):
        write_documents(path, group)
        texts = [text for document in group for text in document.texts]
        name = f"{path.parent.name}/{path.stem}"
        print(f"{name:30}{len(group):10,}{len(texts):11,}{sum(map(len, texts)):12,}")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.convert", description=__doc__)
    parser.add_argument("assets", type=Path, help="folder of the .tar.gz archives")
    parser.add_argument("output", type=Path, help="folder for the corpus")
    options = parser.parse_args(arguments)
    try:
        write_corpus(arrange(read_sources(options.assets)), options.output)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
