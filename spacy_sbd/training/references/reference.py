"""A talk whose sentences are known, to and from a line of a corpus file or a Doc."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import ceil
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...doc import extensions as names
from ...japanese.clause_patterns import LEVEL_NAMES
from ...transcript.times import pauses_between
from ...transcript.transcript import Break, TimeResolution, Transcript

Json = dict[str, Any]


@dataclass
class Reference:
    """One talk, with its marks. Offsets count characters in the joined sentences.

    Attributes:
        clauses: A gold `Level` by the offset at which its clause ends.
        transcript: The joined sentences with their times and speakers.
        weight, copies: How much it counts in training, and how often it is read.
        held_out: Whether it is kept from a network, to teach how evidence is weighed.
        verbatim: Whether it is real speech already, whose words augmenters leave alone.
        recognised: A recogniser's file for this talk, to train on in place of its text.
    """

    id: str
    sentences: list[str]
    clauses: dict[int, int] | None = None
    transcript: Transcript | None = None
    weight: float = 1.0
    copies: int = 1
    held_out: bool = False
    verbatim: bool = False
    recognised: str | None = None

    @classmethod
    def from_json(cls, record: Json, default_id: str = "") -> "Reference":
        """From a parsed line of a corpus file. One of the wrong shape raises `WRONG_SHAPE`."""
        if not isinstance(record["sentences"], list):
            raise TypeError("sentences is not a list")
        sentences: list[Any] = [
            {"text": s} if isinstance(s, str) else s for s in record["sentences"]
        ]
        texts = [sentence["text"] for sentence in sentences]
        weight, copies = float(record.get("weight", 1)), int(record.get("copies", 1))
        if not 0 < weight < np.inf or copies < 1:
            raise ValueError("weight and copies must be above 0")
        text, clauses = "".join(texts), {}
        for sentence, start in zip(sentences, accumulate(map(len, texts), initial=0), strict=False):
            for end, level in sentence.get("clauses", ()):
                if level not in LEVEL_NAMES[1:] or not 0 < end <= len(sentence["text"]):
                    raise ValueError(f"[{end}, {level!r}] is not an offset and a clause level")
                clauses[start + int(end)] = LEVEL_NAMES.index(level)
        transcript = None
        if any(sentence.keys() & {"start", "pieces", "speaker"} for sentence in sentences):
            transcript = _transcript_of(sentences, record.get("timing"))
            if transcript.text != text:
                raise ValueError("a sentence's pieces do not join to its text")
        flags = bool(record.get("held_out")), bool(record.get("verbatim"))
        name = str(record.get("id", default_id))
        return cls(
            name,
            texts,
            clauses or None,
            transcript,
            weight,
            copies,
            *flags,
            record.get("recognised"),
        )

    def to_json(self) -> Json:
        """A line of a corpus file, which `from_json` reads back."""
        record: Json = {"id": self.id}
        if self.transcript and self.transcript.timing == "words":
            record["timing"] = "words"
        record["sentences"] = list(map(self._sentence_json, self.edges, self.sentences))
        settings = ("copies", "weight", "held_out", "verbatim", "recognised")
        return record | {
            key: vars(self)[key] for key in settings if vars(self)[key] != getattr(Reference, key)
        }

    @classmethod
    def from_doc(cls, doc: Doc, default_id: str) -> "Reference":
        """From a Doc's sentences and our extensions."""
        spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
        levels = names.read_values(doc, names.CLAUSE).items()
        return cls(
            names.doc_value(doc, names.TALK_ID) or default_id,
            [span.text_with_ws for span in spans],
            {offset: LEVEL_NAMES.index(level) for offset, level in levels} or None,
            _token_transcript(doc),
            names.doc_value(doc, names.WEIGHT),
        )

    @property
    def edges(self) -> list[int]:
        """Where each sentence starts, and the last one ends."""
        return [0, *accumulate(map(len, self.sentences))]

    def excerpt(self, first: int, stop: int, id: str | None = None) -> "Reference":
        """The sentences from index `first` up to `stop`."""
        start, end = (sum(map(len, self.sentences[:count])) for count in (first, stop))
        clauses = (self.clauses or {}).items()
        return replace(
            self,
            id=id or self.id,
            sentences=self.sentences[first:stop],
            clauses={at - start: level for at, level in clauses if start < at <= end} or None,
            transcript=self.transcript and self.transcript.slice(start, end),
        )

    def parts(self, most: int) -> list["Reference"]:
        """Equal parts of at most `most` sentences, named `id/0`, `id/1` and so on if several."""
        length = len(self.sentences)
        count = ceil(length / most)
        if count < 2:
            return [self]
        spans = pairwise(number * length // count for number in range(count + 1))
        return [self.excerpt(*span, f"{self.id}/{number}") for number, span in enumerate(spans)]

    def _sentence_json(self, start: int, text: str) -> str | Json:
        end = start + len(text)
        sentence: Json = {"text": text}
        if self.transcript and end > start:
            sentence |= _timed_json(self.transcript, start, end)
        if self.clauses:
            ends = (at for at in range(start + 1, end + 1) if at in self.clauses)
            sentence["clauses"] = [[at - start, LEVEL_NAMES[self.clauses[at]]] for at in ends]
        return sentence if len(sentence) > 1 else text


def main_speaker(transcript: Transcript) -> str | None:
    """Whoever says the most characters."""
    said = Counter[str | None]()
    for speaker, text in zip(transcript.speakers, transcript.texts, strict=True):
        said[speaker] += len(text)
    return said.most_common(1)[0][0]


def _timed_json(transcript: Transcript, start: int, end: int) -> Json:
    """A piece that a sentence ends in is cut there, and the new edge has no time."""
    part = transcript.slice(start, end)
    if transcript.timing == "none":
        return _known(speaker=main_speaker(part))
    columns = zip(part.texts, part.starts.tolist(), part.ends.tolist(), strict=True)
    pieces = [_known(text=text, start=first, end=last) for text, first, last in columns]
    if transcript.offsets[transcript.offsets.searchsorted(start)] != start:
        pieces[0]["continues"] = True
    times = {"start": pieces[0].get("start"), "end": pieces[-1].get("end")}
    return _known(**times, speaker=main_speaker(part), pieces=pieces)


def _known(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None and value == value}


def _transcript_of(sentences: list[Json], timing: TimeResolution | None) -> Transcript:
    pieces: list[Json] = []
    for sentence in sentences:
        for piece in sentence.get("pieces") or [sentence]:
            if pieces and piece.get("continues"):  # the source timed the two as one
                pieces[-1].update(text=pieces[-1]["text"] + piece["text"], end=piece.get("end"))
            else:
                pieces.append({"speaker": sentence.get("speaker"), **piece})
    starts, ends, pauses = (
        np.array([piece.get(key) for piece in pieces], float) for key in ("start", "end", "pause")
    )
    # An edge that only sentences have would give the answer away.
    phrased = timing != "words" and any("pieces" in sentence for sentence in sentences)
    timed = timing or not np.isnan([starts, ends, pauses]).all()
    return Transcript.from_pieces(
        [piece["text"] for piece in pieces],
        starts,
        ends,
        pauses=np.where(np.isnan(pauses), pauses_between(starts, ends), pauses),
        breaks=Break.SEGMENT * phrased,
        speakers=[None if piece["speaker"] is None else str(piece["speaker"]) for piece in pieces],
        timing="segments" if phrased else "words" if timed else "none",
    )


def _token_transcript(doc: Doc) -> Transcript | None:
    columns = (names.START, names.END, names.PAUSE, names.BREAK, names.SPEAKER)
    stored = [names.read_values(doc, name) for name in columns]
    if not any(stored):
        return None
    offsets = [token.idx for token in doc]
    starts, ends, pauses, breaks, speakers = (list(map(values.get, offsets)) for values in stored)
    return Transcript.from_pieces(
        [token.text_with_ws for token in doc],
        starts,
        ends,
        pauses=np.array(pauses, float) if stored[2] else None,
        breaks=[flags or 0 for flags in breaks],
        speakers=speakers,
        timing="segments",
    )
