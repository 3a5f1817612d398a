"""SRT, WebVTT and YouTube's JSON, parsed into cues.

Subtitle libraries pass over a cue that they cannot parse, and trim the blank lines by which
rolling captions are known. Checking around them took more code than this.
"""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..transcript.assembly import Draft, Piece
from ..transcript.times import clock_seconds
from .caption_markup import read_captions
from .json_fields import Fields, Json, Table, find

_CLOCK = r"\d{1,4}:[0-5]?\d(?::[0-5]?\d)?(?:[,.]\d{1,6})?"
_TIMING = re.compile(rf"({_CLOCK})\s*-[ -] ?>\s*({_CLOCK})(?:\s+[A-Za-z].*)?")
_BROKEN_TIMING = re.compile(
    r"-?\d+:[\d:,.]*\s*-+ ?>|.{0,30}-->\s*\d+:\d|\d\d:\d\d:\d\d,|\d\d:\d\d:\d?$"
)
_SRT_START = re.compile(rf"^ *\d+ *\n\s*{_CLOCK}\s*-[ -]* ?>", re.MULTILINE)
_VTT_NOT_CUE = re.compile(
    r"(?:\A\s*(?i:WEBVTT)|(?<=\n)WEBVTT(?=\n)|(?<=\n\n)(?:NOTE|STYLE|REGION)\b).*(?:\n(?!.*-->).+)*"
)


def is_srt(text: str) -> bool:
    return bool(_SRT_START.search(text[:2000]))


def read_srt(text: str) -> list[Draft]:
    return [read_captions(_cues(text, "SRT"))]


def is_vtt(text: str) -> bool:
    return text[:1000].lstrip()[:6].upper() == "WEBVTT"


def read_vtt(text: str) -> list[Draft]:
    text = _VTT_NOT_CUE.sub(lambda block: "\n" * block[0].count("\n"), text)
    return [read_captions(_cues(text, "WebVTT"))]


def _cues(text: str, kind: str) -> list[Piece]:
    """Every line belongs to the cue above it, apart from the id just before a time line."""
    lines = [line.strip() for line in text.split("\n")]
    timings = {row: found for row, line in enumerate(lines) if (found := _TIMING.fullmatch(line))}
    for row, line in enumerate(lines):
        if row not in timings and _BROKEN_TIMING.match(line):
            raise _broken(row, line, f"a broken {kind} time line")
    numbered = kind == "SRT" and is_srt(text)
    for row in timings:
        above = next((r for r in (row - 1, row - 2) if r >= 0 and lines[r]), row)
        named = (
            kind == "WebVTT" and above == row - 1 and not lines[row - 2] and row - 3 not in timings
        )
        if above not in timings and (named or (numbered and lines[above].isdigit())):
            lines[above] = ""
    for row in range(min(timings, default=len(lines))):
        if lines[row]:
            raise _broken(row, lines[row], f"text outside any {kind} cue")
    return [
        Piece("\n".join(lines[row + 1 : stop]).rstrip(), *map(clock_seconds, timing.groups()))  # type: ignore[arg-type]
        for (row, timing), stop in zip(timings.items(), [*timings, len(lines)][1:], strict=True)
    ]


def _broken(row: int, line: str, what: str) -> InputError:
    return InputError(f"line {row + 1}: {what}: {line[:60]!r}. Mend or remove it.")


def is_snippets(record: Json) -> bool:
    first = find(record, "entries.0|snippets.0|transcript.0|")[0]
    return isinstance(first, dict) and first.keys() == {"text", "start", "duration"}


def read_snippets(records: Sequence[Json]) -> list[Draft]:
    """youtube-transcript-api. A line stays on screen after the next has begun."""
    items = [item for r in records for item in find(r, "entries.*|snippets.*|transcript.*|")]
    texts, starts, ends, *_ = Fields().read(Table(items))
    cues = [
        Piece(text, start, min(end, following) if following > start else end)
        for text, start, end, following in zip(texts, starts, ends, [*starts[1:], 0], strict=True)
    ]
    return [read_captions(cues)._replace(per_second=None)]


def is_json3(record: Json) -> bool:
    return bool(find(record, "events.*.tStartMs", 5))


def read_json3(records: Sequence[Json]) -> list[Draft]:
    """YouTube's own format, which times each word of an automatic caption from its line's start."""
    events = [event for record in records for event in record["events"] if event.get("segs")]
    by_word = any("tOffsetMs" in seg for event in events for seg in event["segs"])
    cues = []
    for event in events:
        start, segs = event["tStartMs"] / 1000, event["segs"]
        onsets = [f"<0:{start + seg.get('tOffsetMs', 0) / 1000:.3f}>" * by_word for seg in segs]
        text = "".join(
            onset + seg["utf8"] for onset, seg in zip(["", *onsets[1:]], segs, strict=True)
        )
        end = None if by_word else round(start + event.get("dDurationMs", 0) / 1000, 3)
        cues.append(Piece(text, start + segs[0].get("tOffsetMs", 0) / 1000, end))
    return [read_captions(cues, by_word=by_word)]
