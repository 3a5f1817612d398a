"""Model-written talk: a punctuated sentence per line, each document opened by `# title`."""

from collections.abc import Iterator
from pathlib import Path

from corpus.documents import Document
from spacy_sbd.training.references.reference import Reference

FOLDER = Path(__file__).parents[1] / "model_written"


def convert(folder: Path) -> Iterator[Document]:
    for split in ("train", "dev"):
        for path in sorted((folder / split).glob("*.txt")):
            for number, sentences in enumerate(_talks(path)):
                yield Document(
                    f"model_{path.stem}",
                    split,
                    Reference(f"{path.stem}-{split}-{number}", sentences),
                )


def _talks(path: Path) -> list[list[str]]:
    talks: list[list[str]] = [[]]
    for line in map(str.strip, path.read_text(encoding="utf-8-sig").splitlines()):
        if line.startswith("#"):
            talks.append([])
        elif line:
            talks[-1].append(line)
    return [talk for talk in talks if talk]
