"""A talk as one line of a corpus file holds it; `training.scripts` reads these."""

from typing import Any

Record = dict[str, Any]


def sentence_of(pieces: list[Record], speaker: str | None = None) -> Record:
    """A sentence made of pieces, which have a text and any of start and end."""
    sentence = {
        "text": "".join(piece["text"] for piece in pieces),
        "start": pieces[0].get("start"),
        "end": pieces[-1].get("end"),
        "speaker": speaker,
        "pieces": pieces,
    }
    return without_unknowns(sentence)


def without_unknowns(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None and value == value}
