"""Throughput beside spaCy's senter, in one process on one core."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import spacy
import typer
from spacy.language import Language
from sudachipy import Dictionary
from threadpoolctl import threadpool_limits

import spacy_sbd
from benchmarks.inputs import bare_text, cut, write_whisper

Work = Callable[[], object]
_ROUNDS = 5


def race(title: str, characters: int, entrants: dict[str, Work], rounds: int = _ROUNDS) -> None:
    """Entrants take turns, so that a busy machine slows them alike. The first is the baseline."""
    seconds: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(rounds):
        for name, work in entrants.items():
            gc.collect()  # or one entrant pays for a collection that another has made due
            start = time.process_time()
            work()
            seconds[name].append(time.process_time() - start)
    baseline = next(iter(seconds.values()))
    print(f"\n| {title} | Thousand characters a second | Ratio | Ratio, first pass |")
    print("| --- | --- | --- | --- |")
    for name, own in seconds.items():
        ratios = f"{min(baseline) / min(own):.2f} | {baseline[0] / own[0]:.2f}"
        print(f"| {name} | {characters / min(own) / 1000:,.1f} | {ratios} |", flush=True)


def _drain(results: Iterable[object]) -> None:
    deque(results, maxlen=0)


def _piped(nlp: Language, texts: list[str]) -> Work:
    return lambda: _drain(nlp.pipe(texts))


def _senter(tokenizer: str = "spacy.ja.JapaneseTokenizer") -> Language:
    """Its weights are random, which does not change its speed."""
    nlp = spacy.blank("ja", config={"nlp": {"tokenizer": {"@tokenizers": tokenizer}}})
    nlp.add_pipe("senter")
    nlp.initialize()
    return nlp


def _language_model() -> Language:
    nlp = spacy_sbd.load()
    nlp.remove_pipe("sbd_clauses")
    nlp.replace_pipe("sbd_svm", "sbd_slm")
    nlp("はい")
    return nlp


def pipelines(text: str) -> None:
    ours, senter, talks = spacy_sbd.load(), _senter(), cut(text, 3000, 12_000)
    sudachi = Dictionary().create("A")
    ours("はい"), senter("はい")
    entrants = {
        '`spacy.blank("ja")` and `senter`': _piped(senter, talks),
        "`load()`": _piped(ours, talks),
        "`sbd_slm`": _piped(_language_model(), talks),
        "`senter` on our tokenizer": _piped(_senter("spacy_sbd.Tokenizer.v1"), talks),
        "Sudachi alone, no `Doc`": lambda: _drain(map(sudachi.tokenize, talks)),
    }
    race("Long talks, `pipe`", len(text), entrants)
    entrants = {
        "spaCy's": lambda: _drain(map(senter.tokenizer, talks)),
        "Ours": lambda: _drain(map(ours.tokenizer, talks)),
    }
    race("Tokenizer", len(text), entrants)
    short = cut(text[:100_000], 20, 50)
    entrants = {"`senter`": _piped(senter, short), "`load()`": _piped(ours, short)}
    race("Utterances, `pipe`", sum(map(len, short)), entrants)
    entrants = {
        "`senter`": lambda: _drain(map(senter, short)),
        "`load()`": lambda: _drain(map(ours, short)),
    }
    race("Utterances, call by call", sum(map(len, short)), entrants)


def files(text: str) -> None:
    talks, ours = cut(text[:200_000], 20_000, 20_000), spacy_sbd.load()
    with TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.json" for number in range(len(talks))]
        _drain(map(write_whisper, paths, talks))

        def convert(suffix: str) -> Work:
            targets = [path.with_suffix(suffix) for path in paths]
            return lambda: _drain(map(spacy_sbd.write, map(spacy_sbd.read, paths), targets))

        entrants = {
            "Bare text through `load()`": _piped(ours, talks),
            "Bare text through `split`": lambda: _drain(map(spacy_sbd.split, talks)),
            "The same with `punctuate`": lambda: [
                spacy_sbd.split(t, punctuate=True) for t in talks
            ],
            "Word-timed Whisper JSON to JSONL": convert(".jsonl"),
            "Word-timed Whisper JSON to SRT": convert(".srt"),
        }
        race("Files", sum(map(len, talks)), entrants)


def ginza(text: str) -> None:
    talks = cut(text[:20_000], 1000, 3000)
    entrants = {
        "`ja_ginza`": _piped(spacy.load("ja_ginza"), talks),
        "`add_to(ja_ginza)`": _piped(spacy_sbd.add_to(spacy.load("ja_ginza")), talks),
    }
    race("With GiNZA", sum(map(len, talks)), entrants, rounds=3)


def main(
    corpus: Annotated[list[Path], typer.Argument(help="Corpus files or folders.")],
    only: Annotated[str, typer.Option(help="pipelines, files or ginza")] = "",
) -> None:
    text = bare_text(corpus)
    parts = {"pipelines": pipelines, "files": files, "ginza": ginza}
    with threadpool_limits(1):
        for name, part in parts.items():
            if only in ("", name):
                part(text)


if __name__ == "__main__":
    typer.run(main)
