"""A stream's delay, its agreement with `split`, and its cost, in one process on one core."""

import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import srsly
import typer
from threadpoolctl import threadpool_limits

import spacy_sbd
from benchmarks.inputs import cut, words_of

_SOURCES = ("conversation", "civictech", "koganei")
_MARKS = re.compile("[、。？！?!]")


def _timed(text: str) -> list[list[tuple[str, float, float]]]:
    """A word at a time, with made-up times."""
    rng, clock, feeds = random.Random(0), 0.0, []
    for word in words_of(text):
        start = round(clock + rng.uniform(0.2, 1) * (rng.random() < 0.12), 2)
        clock = round(start + 0.14 * len(word), 2)
        feeds.append([(word, start, clock)])
    return feeds


_FEEDS: dict[str, Callable[[str], Sequence[Any]]] = {
    "word by word": words_of,
    "1 to 5 characters": lambda text: cut(text, 1, 5),
    "timed words": _timed,
}


def measure(title: str, talks: list[str], feeds_of: Callable, **options: Any) -> None:
    """Print a row of the table. The sentences that only `flush` gives have no delay to count."""
    delays, seconds, words, sentences, other_text, other_fields = [], 0.0, 0, 0, 0, 0
    for talk in talks:
        feeds, stream, found, fed = feeds_of(talk), spacy_sbd.Stream(**options), [], 0
        is_text = isinstance(feeds[0], str)
        start = time.process_time()
        for feed in feeds:
            fed += len(feed if is_text else feed[0][0])
            for sentence in stream.feed(feed):
                found.append(sentence)
                delays.append(fed - sentence.end_char)
        found += stream.flush()
        seconds += time.process_time() - start
        whole = talk if is_text else spacy_sbd.from_words(word for (word,) in feeds)
        expected = spacy_sbd.split(whole, **options)
        words, sentences = words + len(words_of(talk)), sentences + len(expected)
        unscored = [{replace(each, score=0) for each in side} for side in (expected, found)]
        other_text += len(unscored[0] - unscored[1])
        other_fields += len(set(expected) - set(found))
    median, high = np.percentile(delays, [50, 95])
    counts = f"{sentences:,} | {other_text} | {other_fields - other_text}"
    cost = 1000 * seconds / words
    print(f"| {title} | {median:.0f} | {high:.0f} | {counts} | {cost:.2f} |", flush=True)


def main(
    corpus: Annotated[Path, typer.Argument()] = Path("build/corpus/dev"),
    characters: Annotated[int, typer.Option(help="How much to take of each source.")] = 20_000,
    model: Annotated[str | None, typer.Option(help="In place of the bundled pipeline.")] = None,
) -> None:
    talks = []
    for source in _SOURCES:
        left = characters
        for record in srsly.read_jsonl(corpus / f"{source}.jsonl"):
            if left > 0:
                talks.append("".join("".join(record["sentences"]).split())[:left])
                left -= len(talks[-1])
    bare = [_MARKS.sub("", talk) for talk in talks]
    spacy_sbd.split("はい", nlp=model, punctuate=True)
    print("| Input | Median delay | 95% | Sentences | Differ | Only in score | ms a word |")
    print("| --- " * 7 + "|")
    with threadpool_limits(1):
        for name, feeds_of in _FEEDS.items():
            measure(f"Bare, {name}", bare, feeds_of, nlp=model)
            measure(f"Punctuated, {name}", talks, feeds_of, nlp=model)
        measure("Bare, word by word, `punctuate`", bare, words_of, nlp=model, punctuate=True)


if __name__ == "__main__":
    typer.run(main)
