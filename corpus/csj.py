"""Split a copy of the CSJ into OUTPUT/{train,dev,test}.jsonl, by default as the paper does."""

import sys
from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from corpus.archives import read_ids
from corpus.documents import SPLITS
from spacy_sbd.errors import InputError
from spacy_sbd.files import read_file, read_text, write_atomically
from spacy_sbd.training.references.dispatch import find_files, read_files
from spacy_sbd.training.references.examples import to_jsonl

MONOLOGUES = ("A", "S")
DEV_EVERY = 10

IdFile = Annotated[str, typer.Option(metavar="FILE", help="Ids of this split's talks.")]


def find_talks(folder: Path) -> dict[str, Path]:
    files = find_files([folder]) if folder.is_dir() else []
    talks = {file.stem.upper(): file for file in files if file.suffix.lower() == ".xml"}
    if not talks:
        raise InputError(f"{folder}: no CSJ XML files here. Pass --vars.csj FOLDER.")
    return talks


def is_core(path: Path) -> bool:
    """The DVD edition has no `core` folder, but only core talks time their phones."""
    return path.parent.name.lower() == "core" or b"PhoneStartTime" in read_file(path)


def choose_ids(talks: dict[str, Path], lists: dict[str, str]) -> dict[str, list[str]]:
    """`lists` gives the file of ids for a split, or an empty string for the default."""
    own = {split: read_text(file).upper().split() for split, file in lists.items() if file}
    test = own.get("test", read_ids("csj_test"))
    held_out = {*test, *own.get("dev", ())}
    train = own.get("train")
    if train is None:
        others = sorted(talks.keys() - held_out)
        train = [name for name in others if name.startswith(MONOLOGUES) and is_core(talks[name])]
    dev = own.get("dev")
    if dev is None:
        train = sorted(set(train))
        dev = train[::DEV_EVERY]
        train = [name for name in train if name not in dev]
    ids = {"train": train, "dev": dev, "test": test}
    for first, second in combinations(SPLITS, 2):
        if shared := sorted(set(ids[first]) & set(ids[second])):
            raise InputError(f"{shared[0]} is in both {first} and {second}. Remove it from one.")
    return {split: sorted(set(names)) for split, names in ids.items()}


def write_splits(folder: Path, output: Path, lists: dict[str, str]) -> None:
    talks, splits = find_talks(folder), {}
    for split, ids in choose_ids(talks, lists).items():
        if missing := [name for name in ids if name not in talks]:
            print(f"{split} talks not in {folder}, left out: {' '.join(missing)}", file=sys.stderr)
        splits[split] = list(read_files([talks[name] for name in ids if name in talks]))
        if not splits[split]:
            raise InputError(
                f"{folder}: no {split} talk with clause units was found. "
                f"List some in a file, and pass --vars.csj_{split} FILE."
            )
    for split, records in splits.items():
        write_atomically(output / f"{split}.jsonl", to_jsonl(records))
        sentences = sum(len(record.sentences) for record in records)
        print(f"{split}: {len(records):,} talks, {sentences:,} sentences")


def main(
    csj: Annotated[Path, typer.Argument(help="Folder with the XML files, at any depth.")],
    output: Path,
    train: IdFile = "",
    dev: IdFile = "",
    test: IdFile = "",
) -> None:
    """Split a copy of the CSJ into OUTPUT/{train,dev,test}.jsonl."""
    try:
        write_splits(csj, output, {"train": train, "dev": dev, "test": test})
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
