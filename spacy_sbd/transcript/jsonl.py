"""Our own JSON Lines, an object per sentence, read back."""

from collections.abc import Sequence

from .pieces import Piece, join
from .transcript import Transcript
from .words import Json


def is_jsonl(record: Json) -> bool:
    return "text" in record and "start_char" in record


def read_jsonl(records: Sequence[Json]) -> list[Transcript]:
    """A transcript for each source and recording. Estimated times are unknown again."""
    recordings: dict[tuple[str | None, str | None], list[Piece]] = {}
    for record in records:
        start, end = (
            None if record.get(f"{edge}_estimated") else record.get(edge)
            for edge in ("start", "end")
        )
        pieces = recordings.setdefault((record.get("source"), record.get("recording")), [])
        pieces.append(Piece(record["text"], start, end, record.get("speaker")))
    several = len({source for source, _ in recordings}) > 1
    return [
        join(pieces, recording=":".join(filter(None, (source if several else None, name))) or None)
        for (source, name), pieces in recordings.items()
    ]
