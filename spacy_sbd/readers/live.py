"""Text that is still arriving: plain text, timed text or JSON Lines."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..errors import InputError, warn
from ..transcript.assembly import Draft, TimedWords
from ..transcript.recordings import TIME_UNITS, guess_unit
from ..transcript.speaker_labels import Turns, are_exact, lines_of, looks_like_name
from ..transcript.transcript import Transcript
from . import parsing, timed_text
from .dispatch import JSON_FORMATS, json_format
from .json_fields import Json
from .subtitles import is_srt, is_vtt

_LONGEST_STAMP = 80
_MOST_TITLES = 10
# A line that opens like this is a sentence, and no stamp or title.
_SPOKEN = re.compile(r"[^\d\[{]*(?:[。、？！]|(?:[ぁ-ゖ][^ぁ-ゖ\d]*){8})|[^\d\[{]{40}")


def read_live(
    chunks: Iterable[str], format: str | None = None, time_unit: str | None = None
) -> Iterator[str | Transcript | list[Any] | float]:
    """What `Stream.feed` takes, as soon as it can be read, or the seconds for `Stream.silence`.

    The input is plain text until a line proves to be a time stamp or JSON. The options are those
    of `read_all`.
    """
    chunks = iter(chunks)
    if format == "text":
        yield from chunks
        return
    titles: list[str] = []  # held back until the line after them shows what they are
    line, passing, spoke = "", False, False
    parts = (part for chunk in chunks for part in chunk.splitlines(keepends=True))
    for part in parts:
        line += part
        ended = line.endswith(("\n", "\r"))
        if not (ended or passing or len(line) > _LONGEST_STAMP or _SPOKEN.match(line)):
            continue
        rest = _whole_lines(chain([line], parts))
        if not passing and not spoke and line.lstrip().startswith(("{", "[{")):
            yield from _json_lines(rest, format, time_unit)
            return
        if is_vtt(line) or is_srt("".join(titles[-1:]) + line) or line.strip() == "[":
            raise InputError("--stream cannot read subtitles or a JSON array. Give it as a file.")
        if not passing and (layouts := timed_text.live_layouts(line.strip())):
            timed_text.warn_of_titles([title.strip() for title in titles if title.strip()])
            yield from _timed_lines(rest, layouts)
            return
        if ended and not spoke and len(titles) < _MOST_TITLES and timed_text.is_title(line.strip()):
            titles.append(line)
        else:
            yield "".join(titles) + line
            titles, spoke = [], True
        line, passing = "", not ended
    if line:  # the last line has no line break
        yield from read_live([*titles, line, "\n"], format, time_unit)
    else:
        yield "".join(titles)


def _whole_lines(parts: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for part in parts:
        held.append(part)
        if part.endswith(("\n", "\r")):
            yield "".join(held).strip()
            held = []
    yield "".join(held).strip()


class _Clock:
    """A line that has times and no speech shows how long the silence has lasted."""

    def __init__(self) -> None:
        self._heard_until = math.nan

    def silence(self, found: Transcript, until: float | None) -> Iterator[float]:
        """The seconds since the last speech, if `found` has none. `until` is its line's end."""
        if found.text:
            self._heard_until = float(found.ends[-1])
        elif until and until > self._heard_until:
            yield until - self._heard_until


def _last_end(draft: Draft) -> float:
    ends = (part.ends if isinstance(part, TimedWords) else [part.end] for part in draft.parts)
    return max((float(end or 0) for end in chain.from_iterable(ends)), default=0)


def _timed_lines(
    lines: Iterable[str], layouts: list[timed_text.StampLayout]
) -> Iterator[Transcript | float]:
    turns, clock = Turns(), _Clock()
    for block in timed_text.blocks(lines, layouts, live=True):
        named = timed_text.with_name_line(block)
        block = named if named.speaker and looks_like_name(named.speaker) else block
        turns.survey(filter(None, [lines_of(block)]))
        pieces = turns.read_cue(block)
        exact = are_exact([turns.speaker]) and (layouts[0].exact or not block.speaker)
        yield (found := Draft(pieces, exact_speakers=exact).join())
        yield from clock.silence(found, block.end or block.start)


def _json_lines(
    lines: Iterable[str], name: str | None, time_unit: str | None
) -> Iterator[Transcript | list[Any] | float]:
    """The first record with speech settles the format, and the first with times their unit."""
    unit: float | None = TIME_UNITS[time_unit] if time_unit else None
    heard, clock = False, _Clock()
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        with parsing.expecting(f"JSON Lines (line {number})"):
            try:
                values = parsing.parse(line)
            except InputError:
                raise ValueError("each line must be a whole object") from None
            if parsing.is_silence(values[0]):
                continue
            records: list[Json] = parsing.as_records(values)
            if heard and records[0].get("type") == "transcript.text.done":  # it repeats them all
                continue
            if not (kind := name or json_format(records)):
                warn(f"line {number} is JSON of an unknown shape, and is left out.")
                continue
            for found in JSON_FORMATS[kind].read(records):
                until = None
                if isinstance(found, Draft):
                    per_second = found.per_second or unit or guess_unit([found])
                    until = _last_end(found) / per_second
                    found = found._replace(per_second=per_second).join()
                    unit = unit if found.timing == "none" else per_second
                if found.text and not heard:
                    parsing.warn_of_unused_fields(records, [found])
                    name, heard = kind, True
                if kind == "words":
                    yield [_in_seconds(record, unit or 1) for record in records]
                else:
                    yield found
                yield from clock.silence(found, until)


def _in_seconds(word: Json, per_second: float) -> Json:
    times = {key: float(word[key]) / per_second for key in ("start", "end") if word.get(key)}
    return {**word, **times}
