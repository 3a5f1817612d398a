"""Reads a corpus as it is written: sentences with their marks, and any times and labels."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from ..japanese.clauses import LEVEL_NAMES
from ..pipeline import extensions as names
from ..transcript.files import files_in, read_file, read_text
from ..transcript.shapes import WRONG_SHAPE
from ..transcript.times import pauses_between
from ..transcript.transcript import Break, Timing, Transcript
from .punctuated import split_documents, split_sentences

_SUFFIXES = (".spacy", ".jsonl", ".txt")


@dataclass
class Script:
    """One talk. Offsets count characters in the joined sentences."""

    id: str
    sentences: list[str]
    clauses: dict[int, int] | None = None  # a gold `Level` by the offset at which its clause ends
    transcript: Transcript | None = None
    weight: float = 1.0
    copies: int = 1


def read_scripts(path: str | Path) -> Iterator[Script]:
    """The talks of a .spacy, .jsonl or text file, or of all such files in a folder."""
    path = Path(path)
    if path.is_dir():
        for file in files_in(path, _SUFFIXES):
            yield from read_scripts(file)
    elif path.suffix.lower() == ".spacy":
        yield from _read_docbin(path)
    elif (text := read_text(path)).lstrip().startswith(
        ("{", "[{")
    ) or "json" in path.suffix.lower():
        yield from _read_jsonl(text, path)
    else:
        for number, document in enumerate(split_documents(text)):
            yield Script(
                f"{path.stem}/{number}" if number else path.stem, split_sentences(document)
            )


def _read_jsonl(text: str, path: Path) -> Iterator[Script]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                yield script_from_record(json.loads(line), f"{path.stem}/{number}")
        except WRONG_SHAPE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f'{path}, line {number}: expected {{"id", "sentences": [...]}} on each line: '
                f"{cause}. `spacy-sbd convert` makes a corpus from other files."
            ) from None


def script_from_record(record: dict[str, Any], default_id: str) -> Script:
    if not isinstance(record["sentences"], list):
        raise TypeError("sentences is not a list")
    sentences: list[Any] = [{"text": s} if isinstance(s, str) else s for s in record["sentences"]]
    texts = [sentence["text"] for sentence in sentences]
    script = Script(
        str(record.get("id", default_id)),
        texts,
        weight=float(record.get("weight", 1)),
        copies=int(record.get("copies", 1)),
    )
    if not 0 < script.weight < np.inf or script.copies < 1:
        raise ValueError("weight and copies must be above 0")
    text, start = "".join(texts), 0
    for sentence in sentences:
        for end, level in sentence.get("clauses", ()):
            if level not in LEVEL_NAMES[1:] or not 0 < end <= len(sentence["text"]):
                raise ValueError(f"[{end}, {level!r}] is not an offset and a clause level")
            script.clauses = script.clauses or {}
            script.clauses[start + int(end)] = LEVEL_NAMES.index(level)
        start += len(sentence["text"])
    if any(sentence.keys() & {"start", "pieces", "speaker"} for sentence in sentences):
        script.transcript = _timed(text, sentences, record.get("timing"))
    return script


def _timed(text: str, sentences: list[dict[str, Any]], timing: Timing | None) -> Transcript:
    pieces: list[dict[str, Any]] = []
    for sentence in sentences:
        for piece in sentence.get("pieces") or [sentence]:
            if pieces and piece.get("continues"):  # the source timed the two as one
                pieces[-1].update(text=pieces[-1]["text"] + piece["text"], end=piece.get("end"))
            else:
                pieces.append({"speaker": sentence.get("speaker"), **piece})
    if "".join(piece["text"] for piece in pieces) != text:
        raise ValueError("a sentence's pieces do not join to its text")
    starts, ends, pauses = (
        np.array([piece.get(key) for piece in pieces], float) for key in ("start", "end", "pause")
    )
    # An edge that only sentences have would give the answer away.
    phrased = timing != "words" and any("pieces" in sentence for sentence in sentences)
    return Transcript(
        text,
        np.cumsum([0, *(len(piece["text"]) for piece in pieces)]),
        starts,
        ends,
        np.where(np.isnan(pauses), pauses_between(starts, ends), pauses),
        np.full(len(pieces), Break.SEGMENT * phrased, np.uint8),
        tuple(None if piece["speaker"] is None else str(piece["speaker"]) for piece in pieces),
        timing="segments" if phrased else "words",
    )


def _read_docbin(path: Path) -> Iterator[Script]:
    data = read_file(path)
    try:
        docs = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a DocBin file, or a damaged one.") from None
    for number, doc in enumerate(docs.get_docs(Vocab())):
        yield script_from_doc(doc, f"{path.stem}/{number}")


def script_from_doc(doc: Doc, default_id: str) -> Script:
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    script = Script(
        names.doc_value(doc, names.TALK_ID) or default_id,
        [span.text_with_ws for span in spans],
        weight=names.doc_value(doc, names.WEIGHT),
    )
    if levels := names.read_values(doc, names.CLAUSE):
        script.clauses = {offset: LEVEL_NAMES.index(level) for offset, level in levels.items()}
    columns = (names.START, names.END, names.PAUSE, names.BREAK, names.SPEAKER)
    stored = [names.read_values(doc, name) for name in columns]
    if any(stored):
        offsets = [token.idx for token in doc]
        starts, ends, pauses, breaks, speakers = ([own.get(at) for at in offsets] for own in stored)
        times = np.array([starts, ends], float)
        script.transcript = Transcript(
            doc.text,
            np.array([*offsets, len(doc.text)]),
            times[0],
            times[1],
            np.array(pauses, float) if stored[2] else pauses_between(*times),
            np.array([flags or 0 for flags in breaks], np.uint8),
            tuple(speakers),
            timing="segments",
        )
    return script
