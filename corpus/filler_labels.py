"""Model-labelled occurrences of あの, その, まあ and えー in real talk; see docs/fillers.md."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_sbd.training.references.dispatch import read_references

_LABELS = Path(__file__).parent / "labels" / "fillers.tsv"
# What the occurrences were drawn from, in the text as published.
_DRAWN = re.compile("[あそ]の|ま[あぁー]|え[ーえぇ]|えっと|[えま](?=、)")
_WORDS = {"あ": "あの", "そ": "その", "ま": "まあ", "え": "えー"}
_EXCERPT = 100  # characters on each side, which is more than a decision reads


class Occurrence(NamedTuple):
    """`label` is filler, meant or unclear. `before` and `after` are the text, cut at its start."""

    source: str
    document: str
    word: str
    label: str
    before: str
    after: str


def letters(text: str) -> str:
    """The text without marks and spaces."""
    return re.sub(r"[\W_]", "", text)


def read_occurrences(corpus: Path, *parts: str) -> Iterator[Occurrence]:
    """The occurrences of some parts: work, extra (more あの and その to fit on) or test.

    Their offsets count letters only, so they hold when a converter mends a mark. Of the training
    and dev documents, the test has those whose id has an odd CRC-32.
    """
    with _LABELS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["part"] in parts]
    for row in rows:
        source, document = row["source"], row["document"]
        text = _texts(corpus, source).get(document, "")
        found = re.match(rf"(?:[\W_]*[^\W_]){{{row['offset']}}}[\W_]*", text)
        if not found or not _DRAWN.match(text, at := found.end()):
            raise ValueError(f"{corpus}: {source} {document} is not the text that was labelled.")
        before, after = text[max(at - _EXCERPT, 0) : at], text[at : at + _EXCERPT]
        yield Occurrence(source, document, _WORDS[text[at]], row["label"], before, after)


@cache
def _texts(corpus: Path, source: str) -> dict[str, str]:
    talks = (talk for path in corpus.glob(f"*/{source}.jsonl") for talk in read_references(path))
    return {talk.id: "".join(talk.sentences) for talk in talks}
