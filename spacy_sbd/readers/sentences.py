"""Our own JSON Lines, from `--to jsonl` or the review page. Each line stays one sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ..errors import InputError
from ..transcript.assembly import Piece
from ..transcript.characters import INVISIBLE_RUN, LINE_BREAKS
from ..transcript.times import LATEST_TIME
from ..transcript.transcript import Break, GivenSentence, TimeResolution, Transcript
from ..transcript.word_alignment import timed_by
from .json_fields import Fields, Json, Table
from .parsing import expecting

_LINE_BREAK = re.compile(f"[{LINE_BREAKS}\t]+")


class _Line(NamedTuple):
    sentence: GivenSentence
    pieces: list[Piece]
    continues: bool  # whether it starts inside a piece of the recogniser's
    has_pieces: bool

    @property
    def speaker(self) -> str | None:
        return self.pieces[0].speaker


def is_jsonl(record: Json) -> bool:
    return "text" in record and ("start_char" in record or "start_estimated" in record)


def read_jsonl(records: Sequence[Json]) -> list[Transcript]:
    """A transcript for each source and recording, with its `sentences` given."""
    talks: dict[tuple[str | None, str | None], list[_Line]] = defaultdict(list)
    word_timed, key = set(), (None, None)
    for number, record in enumerate(records, 1):
        with expecting(f"a sentence (number {number})"):
            # A line that was added by hand belongs to the talk above it.
            if "source" in record or "recording" in record:
                key = (record.get("source"), record.get("recording"))
            lines = talks[key]
            if text := _clean(record["text"]).strip():
                lines.append(_line(text, record))
            if record.get("timing") == "words":
                word_timed.add(key)
    several = len({source for source, _ in talks}) > 1
    return [
        _transcript(
            lines,
            "words" if (source, name) in word_timed else "segments",
            ":".join(filter(None, (source if several else None, name))) or None,
        )
        for (source, name), lines in talks.items()
    ]


def _clean(text: str) -> str:
    return _LINE_BREAK.sub(" ", INVISIBLE_RUN.sub("", text))


def _seconds(time: Any) -> float | None:
    if time is None or time != time:  # tables mark a missing value with NaN
        return None
    if not 0 <= float(time) <= LATEST_TIME:
        raise ValueError(f"{time!r} is not a time in seconds")
    return float(time)


def _line(text: str, record: Json) -> _Line:
    start, end = _seconds(record.get("start")), _seconds(record.get("end"))
    if start is not None and end is not None and end < start:
        raise InputError(f"{text[:20]!r} ends at {end} s, before its start at {start} s.")
    name, score = record.get("speaker"), record.get("score")
    speaker = None if name is None or name != name else _clean(str(name)).strip() or None
    sentence = GivenSentence(
        0,
        start,
        end,
        1.0 if score is None else float(score),
        bool(record.get("start_estimated")),
        bool(record.get("end_estimated")),
        tuple((int(at), float(chance)) for at, chance in record.get("doubts") or ()),
    )
    rows = record.get("pieces") or []
    pieces = _pieces(text, rows, speaker) or [Piece(text, speaker=speaker)]
    return _Line(sentence, pieces, bool(rows and rows[0].get("continues")), bool(rows))


def _pieces(text: str, rows: Sequence[Json], speaker: str | None) -> list[Piece]:
    """The recogniser's pieces. Where the text has been edited, they are fitted to it."""
    words = Fields(speaker="").read(Table(rows))._replace(texts=[row["text"] for row in rows])
    breaks = [sum({Break[name.upper()].value for name in row.get("breaks", ())}) for row in rows]
    if "".join(words.texts).rstrip() != text:
        fitted = timed_by(Piece(text), words)
        if isinstance(fitted, Piece):
            return []
        words, breaks = fitted, [breaks[0], *[0] * (len(fitted.texts) - 1)]
    return [
        Piece(part, _seconds(start), _seconds(end), speaker, flags)
        for part, start, end, flags in zip(*words[:3], breaks, strict=True)
        if part
    ]


def _share_copied_times(lines: list[_Line]) -> None:
    """A line that was copied to be cut in two has its times twice. The cut's time is unknown."""
    spans = [(line.sentence.start, line.sentence.end, line.speaker) for line in lines]
    for index, (span, following) in enumerate(pairwise(spans)):
        if span == following and span[0] != span[1]:
            first, second = lines[index : index + 2]
            lines[index] = first._replace(sentence=first.sentence._replace(end=None))
            lines[index + 1] = second._replace(sentence=second.sentence._replace(start=None))


def _transcript(lines: list[_Line], timing: TimeResolution, recording: str | None) -> Transcript:
    _share_copied_times(lines)
    for line, following in pairwise(lines):
        last = line.pieces[-1]
        if not line.has_pieces and (last.text[-1] + following.pieces[0].text[0]).isascii():
            line.pieces[-1] = last._replace(text=last.text + " ")
    sizes = (sum(len(piece.text) for piece in line.pieces) for line in lines)
    offsets = accumulate(sizes, initial=0)
    sentences = [
        line.sentence._replace(offset=at) for line, at in zip(lines, offsets, strict=False)
    ]
    pieces = _joined_pieces(lines)
    texts, starts, ends, speakers, breaks = zip(*pieces, strict=True) if pieces else [()] * 5
    timed = any(time is not None for time in (*starts, *ends))
    return Transcript.from_pieces(
        texts,
        starts,
        ends,
        breaks=[0, *breaks[1:]] if pieces else 0,
        speakers=speakers,
        timing=timing if timed else "none",
        recording=recording,
        sentences=tuple(sentences),
    )


def _joined_pieces(lines: list[_Line]) -> list[Piece]:
    """The pieces as the recogniser had them, so that their edges give no sentence away."""
    pieces: list[Piece] = []
    for index, (sentence, own, continues, has_pieces) in enumerate(lines):
        # Estimates can be made again, except across another speaker's overlapping words.
        opens, closes = (
            not (has_pieces and 0 <= other < len(lines) and lines[other].speaker == own[0].speaker)
            for other in (index - 1, index + 1)
        )
        start = _edge(own[0].start, sentence.start, sentence.start_estimated, opens)
        own[0] = own[0]._replace(start=start)
        end = _edge(own[-1].end, sentence.end, sentence.end_estimated, closes)
        own[-1] = own[-1]._replace(end=end)
        if continues and not opens and start is None and pieces[-1].end is None:
            rest, *own = own
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + rest.text, end=rest.end)
        pieces += own
    return pieces


def _edge(piece: float | None, line: float | None, estimated: bool, needed: bool) -> float | None:
    """The time at a sentence's edge. The line's wins over the piece's: it may have been edited."""
    if line is None or (estimated and (piece is not None or not needed)):
        return piece
    return line
