"""Start-up, large inputs, several jobs and unseen words, each in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.inputs import bare_text, cut, write_whisper

_SPLIT = ("-m", "spacy_sbd", "split")
_LOAD = "import spacy_sbd, sys; spacy_sbd.load()(open(sys.argv[1], encoding='utf-8').read())"
_UNSEEN = """
import random, string, sys, spacy_sbd
nlp = spacy_sbd.load()
for _ in range(int(sys.argv[1]) // 1000):
    words = ("".join(random.choices(string.ascii_lowercase, k=9)) for _ in range(1000))
    text = "です".join(words)
    {work}
"""


def measure(*arguments: str | Path, rounds: int = 1) -> tuple[float, float]:
    """The best wall-clock seconds of a Python command, and its peak memory in MB (Linux)."""
    results = []
    for _ in range(rounds):
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{arguments} failed")
        results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(results)


def row(name: str, *arguments: str | Path, rounds: int = 1) -> None:
    seconds, megabytes = measure(*arguments, rounds=rounds)
    print(f"| {name} | {seconds:.2f} | {megabytes:,.0f} |", flush=True)


def main(corpus: Annotated[Path, typer.Argument()] = Path("corpus/model_written")) -> None:
    text = bare_text(corpus, 2_000_000)
    print("| Process | Seconds | Peak MB |\n| --- | --- | --- |")
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_whisper(folder / "small.json", text[:1000])
        row("`import spacy`", "-c", "import spacy", rounds=5)
        row("`spacy-sbd split`, a small Whisper file", *_SPLIT, folder / "small.json", rounds=5)
        for size in (200_000, 2_000_000):
            (folder / "talk.txt").write_text(text[:size], encoding="utf-8")
            row(f"`load()`, one text of {size:,} characters", "-c", _LOAD, folder / "talk.txt")
            row("`spacy-sbd split`, the same", *_SPLIT, folder / "talk.txt")
        (folder / "many").mkdir()
        for number, talk in enumerate(cut(text * 2, 20_000, 20_000)):
            write_whisper(folder / "many" / f"{number}.json", talk)
        for jobs in "12":
            options = ("--to", "srt", "-o", f"{folder}/out{jobs}/", "--jobs", jobs)
            row(
                f"200 Whisper files of an hour, `--jobs {jobs}`", *_SPLIT, folder / "many", *options
            )
    for label, work in (
        ("`split`", "spacy_sbd.split(text)"),
        ("`load()` in `memory_zone`", "with nlp.memory_zone(): nlp(text)"),
    ):
        for words in (400_000, 1_200_000):
            row(f"{label}, {words:,} unseen words", "-c", _UNSEEN.format(work=work), str(words))


if __name__ == "__main__":
    typer.run(main)
