"""Reads a recogniser's JSON from a description of where its fields are.

A path such as `results.*.alternatives.0` steps through keys and indices, and `*` takes every
item. `|` separates spellings, of which the first that is present wins. An empty path is the
object itself.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

from ..errors import warn
from ..transcript.assembly import Draft, Piece, TimedWords, in_time_order, start_of, utterances
from ..transcript.characters import has_japanese
from ..transcript.times import Silence, clock_seconds
from ..transcript.whitespace import WORD_GAP
from ..transcript.word_alignment import timed_by

Json = Mapping[str, Any]

_NOBODY = ("UU", "?", "Unknown")  # what services write when they do not know the speaker
_IN_MILLISECONDS = re.compile(r"(?:_ms|Ms|Milliseconds)$")
_ITEMS_TO_RECOGNISE = 10


def find(value: Any, path: str, most: int | None = None) -> list[Any]:
    """The values at a path, without nulls. `most` limits how many items a `*` takes."""
    for spelling in path.split("|"):
        found = [value]
        for step in filter(None, spelling.split(".")):
            found = [x for item in found for x in _step(item, step, most) if x is not None]
        if found:
            return found
    return []


def _step(item: Any, step: str, most: int | None) -> Sequence[Any]:
    if not isinstance(item, list | tuple):
        return [item.get(step)] if isinstance(item, Mapping) else []
    return item[:most] if step == "*" else item[int(step) : int(step) + 1] if step.isdigit() else []


class Table:
    """Objects of one kind, read a field at a time: a long file has too many words for less."""

    def __init__(self, items: Sequence[Json]) -> None:
        self.items = items
        self.keys: set[str] = set().union(*items)

    def spellings(self, path: str) -> list[str]:
        """Those of the path's spellings that the objects may have."""
        return [name for name in path.split("|") if name.partition(".")[0] in self.keys]

    def column(self, path: str) -> list[Any]:
        """Each object's value at the path, or None."""
        values: list[Any] = [None] * len(self.items)
        for number, name in enumerate(self.spellings(path)):
            if "." in name:
                found = [next(iter(find(item, name)), None) for item in self.items]
            else:
                found = [item.get(name) for item in self.items]
            pairs = zip(values, found, strict=True)
            values = [new if old is None else old for old, new in pairs] if number else found
            if None not in values:
                break
        return values

    def times(self, path: str) -> list[Any]:
        """A column as numbers, from numbers, `"1.2s"`, `"00:01.2"` or `{seconds, nanos}`."""
        values = self.column(path)
        return list(map(_number, values)) if {str, dict} & set(map(type, values)) else values


def _number(time: Any) -> Any:
    if isinstance(time, dict):
        return float(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    return (clock_seconds(time) if time else None) if isinstance(time, str) else time


class Fields(NamedTuple):
    """The paths to the fields of a segment or a word. The defaults are the common spellings."""

    text: str = "text|transcript|sentence|content"
    start: str = (
        "start|start_time|startTime|start_seconds|start_ms|startMs|begin|offset|timestamp.0"
    )
    end: str = "end|end_time|endTime|end_seconds|end_ms|endMs|stop|timestamp.1"
    duration: str = "duration|duration_ms|durationMs"
    speaker: str = "speaker_name|speaker|speaker_id|speakerId|speaker_label|spk"

    def read(self, table: Table) -> TimedWords:
        """The columns of these fields."""
        starts, ends = table.times(self.start), table.times(self.end)
        if table.spellings(self.duration):
            ends = [
                round(start + length, 6) if end is None and None not in (start, length) else end
                for start, end, length in zip(starts, ends, table.times(self.duration), strict=True)
            ]
        speakers = None
        if table.spellings(self.speaker):
            speakers = [None if name in _NOBODY else name for name in table.column(self.speaker)]
        return TimedWords(table.column(self.text), starts, ends, speakers)


class Producer(NamedTuple):
    """Where one recogniser's JSON keeps what. A record is an object at the top of the file.

    Attributes:
        marks: A path that only this producer's records have, or a test of a record.
        segments: The path from a record to its segments.
        words: The path from a segment, or else from its record, to a list of timed words.
        segment, word: The fields of each.
        channel: The path from a segment to its audio channel.
        recording: The path from a record to the name of its audio file.
        turns: The path from a record to speakers that are listed apart, each with a start.
        per_second: Units of time in a second; None to tell it from the pace of speech.
        silence: Where the producer hides the silence between words.
        separated: Whether words are whole, and not fragments that carry their own spaces.
        words_win: Whether the words have all the text. If not, a segment's text is timed by them.
        skip: Pairs of a key and a value that mark a record, segment or word as no final speech.
        noise: A pattern of markers in the text. A group in it stays.
        prepare: Rewrites the records, for what paths cannot say.
    """

    marks: str | Callable[[Json], Any]
    segments: str = ""
    words: str = "words"
    segment: Fields = Fields()
    word: Fields = Fields("word|text")
    channel: str = ""
    recording: str = ""
    turns: str = ""
    per_second: float | None = None
    silence: Silence = Silence.BETWEEN
    separated: bool = True
    words_win: bool = False
    skip: Sequence[tuple[str, Any]] = ()
    noise: str = ""
    prepare: Callable[[Sequence[Json]], Iterable[Json]] = list

    def matches(self, record: Json) -> bool:
        """Whether this producer wrote the record."""
        marks = self.marks
        return bool(marks(record) if callable(marks) else find(record, marks, _ITEMS_TO_RECOGNISE))

    def read(self, records: Sequence[Json]) -> list[Draft]:
        """A draft for each recording."""
        records = self._kept(list(self.prepare(records)))
        recordings: dict[Any, list[Json]] = {}
        for name, record in zip(Table(records).column(self.recording), records, strict=True):
            recordings.setdefault(name, []).append(record)
        return [
            self._draft(group)._replace(recording=str(name) if len(recordings) > 1 else None)
            for name, group in recordings.items()
        ]

    def _kept(self, items: Sequence[Json]) -> Sequence[Json]:
        for key, value in self.skip:
            items = [item for item in items if item.get(key) != value]
        return items

    def _draft(self, records: Sequence[Json]) -> Draft:
        segments = Table([segment for record in records for segment in self._segments(record)])
        lists = [self._kept(words or ()) for words in segments.column(self.words)]
        words = Table(list(chain.from_iterable(lists)))
        parts = list(self._parts(segments, self._words(words, records), lists))
        keys = segments.spellings(self.segment.start) + words.spellings(self.word.start)
        per_second = 1000 if any(map(_IN_MILLISECONDS.search, keys)) else self.per_second
        diarised = any(part.speaker is not None for part in parts)
        channels = segments.column(self.channel)
        if len(set(channels) - {None}) > 1:
            parts = in_time_order(self._by_channel(parts, channels, per_second or 1))
            diarised = len({part.speaker for part in parts}) > len(set(channels))
        # Whisper decodes from left to right, so there a time that runs backwards is a slip.
        in_order = "seek" in segments.keys
        return Draft(parts, per_second, self.silence, not diarised, spoken_order=in_order)

    def _segments(self, record: Json) -> Sequence[Json]:
        """The record's segments. Words that it lists apart are shared out by their times."""
        segments, key = self._kept(find(record, self.segments)), self.words.partition("|")[0]
        if not record.get(key) or not segments or any(key in segment for segment in segments):
            return segments
        edges = [start or 0 for start in Table(segments).times(self.segment.start)[1:]]
        shares: list[list[Json]] = [[] for _ in segments]
        _, starts, ends, *_ = self.word.read(Table(record[key]))
        index = 0
        for word, start, end in zip(record[key], starts, ends, strict=True):
            index = max(index, bisect_right(edges, ((start or 0) + (end or start or 0)) / 2))
            shares[index].append(word)
        return [{**segment, key: share} for segment, share in zip(segments, shares, strict=True)]

    def _words(self, table: Table, records: Sequence[Json]) -> TimedWords:
        words = self.word.read(table)._replace(separated=self.separated)
        if None in words.texts:
            raise KeyError(self.word.text.partition("|")[0])
        turns = self.turns and [turn for record in records for turn in find(record, self.turns)]
        if turns and not words.speakers:
            _, changes, _, names, *_ = Fields(start="start_time|from").read(Table(turns))
            changes, names = changes[1:], names or [None] * len(turns)
            speakers = [t if t is None else names[bisect_right(changes, t)] for t in words.starts]
            words = words._replace(speakers=speakers)
        return words._replace(texts=list(map(self._clean, words.texts))) if self.noise else words

    def _clean(self, text: str) -> str:
        return re.sub(self.noise, lambda found: found[1] if found.lastindex else "", text)

    def _parts(
        self, table: Table, words: TimedWords, lists: list[Sequence[Json]]
    ) -> Iterator[Piece | TimedWords]:
        texts, starts, ends, speakers, *_ = self.segment.read(table)
        spans = pairwise(accumulate(map(len, lists), initial=0))
        rows = zip(texts, starts, ends, speakers or [None] * len(texts), strict=True)
        for item, (text, start, end, speaker), (first, stop) in zip(
            table.items, rows, spans, strict=True
        ):
            if stop > first and (text is None or self.words_win):
                yield words.between(first, stop)._replace(speaker=speaker)
            elif text is not None:
                text = self._clean(text) if self.noise else text
                if self.words_win and self.separated:
                    text = text.replace(" ", WORD_GAP)
                piece = Piece(text, start, end, speaker)
                yield timed_by(piece, words.between(first, stop)) if stop > first else piece
            else:  # metadata, silence, or nothing but provisional words
                wordless = [] not in item.values() and not find(item, self.words)
                if wordless and (start is not None or has_japanese(str(item))):
                    raise KeyError(self.segment.text.partition("|")[0])
                yield Piece("")

    def _by_channel(
        self, parts: list[Piece | TimedWords], channels: list[Any], per_second: float
    ) -> Iterator[Piece | TimedWords]:
        for part, channel in zip(parts, channels, strict=True):
            speaker = channel if part.speaker is None else part.speaker
            if isinstance(part, Piece):
                yield part._replace(speaker=speaker)
                continue
            if len(set(part.speakers or ()) - {None}) > 1:
                warn(f"channel {channel} has several speakers, who are read as one.")
            if self.words_win and start_of(part) is not None:
                yield from utterances(part, speaker, per_second)
            else:
                yield part._replace(speaker=speaker, speakers=None)
