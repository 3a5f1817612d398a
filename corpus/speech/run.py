"""Speak dev and test text with Open JTalk and recognise it with Whisper, at two error rates.

Writes OUTPUT/{tune,test}-{low,high}/ and skips talks that are already there.
Needs the tools in corpus/requirements-recognise.txt.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpus.documents import Document, write_documents
from corpus.sentences import Phrase, transcript_of
from corpus.speech.excerpts import EXCERPTS, scripts
from corpus.speech.phrases import Line
from corpus.speech.synthesis import add_noise, speak
from corpus.speech.whisper import transcribe
from spacy_sbd.files import write_atomically
from spacy_sbd.training.references.reference import Reference

# Whisper's size, and the signal-to-noise ratio in decibels if noise is added.
CONDITIONS = {"low": ("small", None), "high": ("base", 17)}


def recognise_talk(
    name: str, lines: list[Line], use: str, output: Path
) -> Iterator[tuple[Path, Document]]:
    """Each condition's folder and the talk's reference, once its files are there."""
    spoken = cache(partial(speak, lines))
    for level, (size, decibels) in CONDITIONS.items():
        folder = output / f"{use}-{level}"
        truth, heard = folder / f"{name}.spoken.json", folder / f"{name}.whisper.json"
        if not heard.exists() or [p["text"] for p in _read(truth)] != [n.text for n in lines]:
            audio, phrases = spoken()
            audio = audio if decibels is None else add_noise(audio, decibels)
            result = transcribe(audio, size, output / "models")
            write_atomically(heard, json.dumps(result, ensure_ascii=False))
            write_atomically(truth, json.dumps(phrases, ensure_ascii=False))
        yield folder, Document("recognised", use, _reference(name, lines, _read(truth)))


def _read(path: Path) -> list[dict[str, Any]]:
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def _reference(name: str, lines: list[Line], phrases: list[dict[str, Any]]) -> Reference:
    sentences = groupby(lines, key=lambda line: line.sentence)
    texts = ["".join(line.text for line in own) for _, own in sentences]
    return Reference(name, texts, transcript=transcript_of([Phrase(**p) for p in phrases]))


def recognise_sets(corpus: Path, use: str, output: Path) -> None:
    references: dict[Path, list[Document]] = {}
    for name, lines in tqdm(list(scripts(corpus, use)), desc=use, unit="talk"):
        for folder, reference in recognise_talk(name, lines, use, output):
            references.setdefault(folder, []).append(reference)
            # Rewritten after each talk, so that an interrupted run leaves a usable set.
            write_documents(folder / "reference.jsonl", references[folder])
    for folder, documents in references.items():
        current = {document.id for document in documents}
        for path in [*folder.glob("*.whisper.json"), *folder.glob("*.spoken.json")]:
            if path.name.rsplit(".", 2)[0] not in current:
                path.unlink()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.speech.run", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("build/corpus"))
    parser.add_argument("output", type=Path, nargs="?", default=Path("build/recognised"))
    options = parser.parse_args(arguments)
    try:
        for use in EXCERPTS:
            recognise_sets(options.corpus, use, options.output)
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Run 'pip install -r corpus/requirements-recognise.txt' first.")
    except FileNotFoundError as error:
        sys.exit(f"{error.filename}: not found. Run 'spacy project run corpus' first.")


if __name__ == "__main__":
    main()
