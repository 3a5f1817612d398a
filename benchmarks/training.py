"""The time and memory of training the default detector on ten million words of the mix."""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.scale import row
from benchmarks.small_models import MIX
from spacy_sbd.japanese.analysis import analyse


def main(words: int = 10_000_000) -> None:
    lines = MIX.read_text(encoding="utf-8").rstrip("\n").split("\n")
    random.Random(0).shuffle(lines)
    with TemporaryDirectory() as folder:
        train, total = Path(folder) / "train.jsonl", 0
        with train.open("w", encoding="utf-8") as file:
            while lines and total < words:
                record = json.loads(lines[-1])
                bare = "".join(filter(str.isalnum, "".join(record["sentences"])))
                total += len(analyse(bare).rows) * record["copies"]
                print(lines.pop(), file=file)
        paths = ("--paths.train", train, "--paths.dev", "corpus/sample/dev.txt", "--output", folder)
        row(f"`svm.cfg` on {total:,} words", "-m", "spacy", "train", "configs/svm.cfg", *paths)


if __name__ == "__main__":
    typer.run(main)
