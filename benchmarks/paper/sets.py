"""Makes the pooled sets that the paper's systems are tuned and tested on.

OUTPUT/dev.jsonl has simulated pauses, and OUTPUT/text_only.jsonl has no times.
"""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

import typer

from corpus.documents import Document, read_documents
from corpus.mix import take
from corpus.speech.phrases import simulated_script
from spacy_sbd.files import write_atomically

_TEST = ("roleplay", "meetings", "diet", "council", "chat")
_DEV = (*_TEST, "model_calls", "model_lectures", "model_podcasts")
_DEV_CHARACTERS, _DEV_SENTENCES = 10_000, 120  # of a source, and of a talk
_SECONDS_PER_CHARACTER = 0.15


def _record(document: Document, sentences: list[Any]) -> dict[str, Any]:
    return {"id": f"{document.source}/{document.id}", "sentences": sentences}


def _with_pauses(document: Document) -> dict[str, Any]:
    sentences, clock = [], 0.0
    for _, lines in groupby(simulated_script(document), key=lambda line: line.sentence):
        pieces: list[dict[str, Any]] = []
        for line in lines:
            start = clock + line.gap
            clock = start + len(line.text) * _SECONDS_PER_CHARACTER
            pieces.append({"text": line.text, "start": round(start, 2), "end": round(clock, 2)})
        sentences.append({"text": "".join(piece["text"] for piece in pieces), "pieces": pieces})
    return {**_record(document, sentences), "timing": "words"}


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    write_atomically(path, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))


def main(output: Path, corpus: Path = Path("build/corpus")) -> None:
    dev: list[Document] = []
    for source in _DEV:
        documents = read_documents(corpus / "dev" / f"{source}.jsonl")
        dev += take([document.first(_DEV_SENTENCES) for document in documents], _DEV_CHARACTERS)
    _write(output / "dev.jsonl", map(_with_pauses, dev))
    test = (d for source in _TEST for d in read_documents(corpus / "test" / f"{source}.jsonl"))
    _write(output / "text_only.jsonl", (_record(document, document.texts) for document in test))


if __name__ == "__main__":
    typer.run(main)
