"""Cuts each sentence into lines, and into cues that have the times of their words."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..doc.extensions import END, START, value_at
from ..splitting.result import SplitResult
from ..transcript.characters import spoken_only, to_codes
from ..transcript.transcript import Break
from .format_table import Layout
from .marks import columns_before, full_width_marks
from .subtitle_breaks import Cut, rate_breaks, usable_places

SHORTEST_CUE = 0.834  # seconds; five sixths, the usual minimum in the trade
CUE_SILENCE = 2.0  # between phrases, it ends a cue
DASH = "-"
# Costs, on the scale of those of the breaks. A line's grows with the square of its width, which
# balances the lines; a line break inside a cue matters less than the end of a cue.
_CUE_COST, _LINE_COST, _FULL_LINE_COST, _LINE_BREAK_SHARE = 2.5, 1.5, 3.0, 0.6
_SHORT_CUE_COST, _GOOD_BREAK = 5.0, 4.0
_PAUSE_GAIN, _LONG_PAUSE, _SEGMENT_GAIN = 2.5, 1.0, 1.0
_SLOWEST_CHARACTER = 0.3  # seconds
_NO_WAY: tuple = (inf, 0, 0, 0.0, None)
_AS_SPACES = str.maketrans("、。", " \u3000")
_NEEDLESS_SPACES = re.compile(r"\s+(?=[\s」』）？！])")


class Line(NamedTuple):
    text: str
    speaker: str | None
    joint: str  # what follows it if more is put on the same line


@dataclass
class CueDraft:
    """A cue before it is fitted among the others. The times are those of its words, in seconds."""

    lines: list[Line]
    start: float
    end: float
    cut: int  # the kind of `Cut` that it ends at


class Cutter:
    """Holds the places at which a result's text may be cut, with their widths, costs and times."""

    def __init__(self, result: SplitResult, layout: Layout) -> None:
        self._layout, self._width = layout, 2 * layout.line_width
        spans = np.array([(span[0], span[-1]) if span else (0, 0) for span in result.spans])
        firsts = result.edited.place(result.tokens.starts[spans[:, 0]])
        lasts = result.edited.place(result.tokens.ends[spans[:, 1]])
        edges = np.stack([firsts, lasts], axis=1)
        inner = edges[[bool(span) for span in result.spans]].ravel()
        self._text = result.edited.text
        if layout.style == "broadcast":
            parts = pairwise([0, *np.unique(inner).tolist(), len(self._text)])
            text = "".join([full_width_marks(self._text[start:end]) for start, end in parts])
            self._text = text.translate(_AS_SPACES)

        columns = columns_before(self._text)
        inked = np.append(True, ~np.isin(to_codes(self._text), to_codes(" \u3000")))
        ink = np.maximum.accumulate(columns * inked)
        kinds, costs = rate_breaks(result, columns, self._width)
        starts, ends = _piece_times(result, kinds)
        # One word's time may be a stray. A segment's is trusted, and a long pause cuts a phrase.
        by_words = result.speech.timing == "words"
        least, worst = (CUE_SILENCE, Cut.LINK) if by_words else (2 * CUE_SILENCE, Cut.PARTICLE)
        silences = (starts - ends >= least).nonzero()[0]
        kinds[silences[kinds[silences] <= worst]] = Cut.PHRASE
        kinds[inner] = Cut.SENTENCE
        places = usable_places(kinds, columns, ink, self._width)
        segments = result.speech.offsets[:-1][result.speech.breaks & Break.SEGMENT.value > 0]
        costs[result.edited.place(segments)] -= _SEGMENT_GAIN
        starts, ends = _times_at(result, places, starts, ends, silences)
        pauses = starts - ends

        self._edges = places.searchsorted(edges).tolist()
        self._places, self._kinds = places.tolist(), kinds[places].tolist()
        self._columns, self._ink = columns[places].tolist(), ink[places].tolist()
        self._costs = (costs[places] - _PAUSE_GAIN * pauses.clip(0, _LONG_PAUSE)).tolist()
        self._starts, self._ends = starts.tolist(), ends.tolist()
        self._silences = (pauses >= CUE_SILENCE).nonzero()[0].tolist()
        shares = np.arange(min(self._width, columns[-1]) + 2) / self._width
        self._line_costs = (_LINE_COST + _FULL_LINE_COST * shares**2).tolist()

    def cut(self, number: int, speaker: str | None, *, shared: bool) -> Iterator[CueDraft]:
        """The cues of a sentence. If `shared`, each leaves room for another speaker's line."""
        first, last = self._edges[number]
        silences = self._silences[bisect(self._silences, first) : bisect(self._silences, last - 1)]
        time = 0.0
        for stretch in pairwise([first, *silences, last]):
            for cuts in self._best_cues(*stretch, shared=shared):
                lines = [self._line(start, end, speaker) for start, end in pairwise(cuts)]
                time = max(self._starts[cuts[0]], time)
                if lines := [line for line in lines if line.text]:
                    end = max(self._ends[cuts[-1]], time)
                    yield CueDraft(lines, time, end, self._kinds[cuts[-1]])

    def _line(self, first: int, last: int, speaker: str | None) -> Line:
        spaced = self._text[self._places[first] : self._places[last]].lstrip()
        if self._layout.style == "broadcast":
            spaced = _NEEDLESS_SPACES.sub("", spaced)
        text = spaced.rstrip()
        joint = spaced[len(text) :]
        if self._kinds[last] == Cut.SENTENCE and not text.endswith(("。", "、")):
            joint = " " if text[-1:].isascii() else "\u3000"
        return Line(text, speaker, joint)

    def _easy_cue(self, first: int, last: int, width: int, most_lines: int) -> list[int]:
        """The edges of one line, or of two with a good break, if that holds it all: no search."""
        left, right, line_costs = self._columns[first], self._ink[last], self._line_costs
        if right - left <= width:
            return [first, last]
        breaks = [
            (_LINE_BREAK_SHARE * self._costs[cut] + line_costs[upper] + line_costs[lower], cut)
            for cut in range(first + 1, last if most_lines > 1 and right - left <= 2 * width else 0)
            if 0 < (upper := self._ink[cut] - left) <= width
            and 0 < (lower := right - self._columns[cut]) <= width
        ]
        best = min(breaks)[1] if breaks else None
        return [first, best, last] if best and self._costs[best] <= _GOOD_BREAK else []

    def _best_cues(self, first: int, last: int, *, shared: bool) -> list[list[int]]:
        """The cheapest cues from cut `first` to cut `last`, each as the edges of its lines."""
        starts, ends, ink, line_costs = self._starts, self._ends, self._ink, self._line_costs
        width, max_seconds = self._width - shared * len(DASH), self._layout.max_seconds
        most_lines = max(self._layout.max_lines - shared, 1)
        if ends[last] - starts[first] <= max_seconds and (
            cue := self._easy_cue(first, last, width, most_lines)
        ):
            return [cue]
        # A way is a cost, a cut, the lines and start of the cue that is open there, and the way
        # before. Each cut keeps the cheapest way to go on with a cue, and to open a new one.
        going_on = [_NO_WAY] * (last - first + 1)
        ending = [(0.0, first, 0, 0.0, None), *going_on[1:]]
        for cut in range(first, last):
            left, cost, ended = self._columns[cut], self._costs[cut], ending[cut - first]
            opened = (ended[0] + _CUE_COST + cost, cut, 0, starts[cut], ended)
            open_way = going_on[cut - first]
            for way, toll in ((opened, 0.0), (open_way, _LINE_BREAK_SHARE * cost)):
                base, lines, start = way[0] + toll, way[2] + 1, way[3]
                for target in range(cut + 1, last + 1) if base < inf else ():
                    wide = ink[target] - left
                    # One phrase alone may overrun: its time is clipped later.
                    if (wide > width or ends[target] - start > max_seconds) and (
                        lines > 1 or target > cut + 1
                    ):
                        break
                    total, there = base + line_costs[wide if wide > 0 else 0], target - first
                    if lines < most_lines and total < going_on[there][0]:
                        going_on[there] = (total, target, lines, start, way)
                    if starts[target] - start < SHORTEST_CUE:
                        total += _SHORT_CUE_COST
                    if total < ending[there][0]:
                        ending[there] = (total, target, lines, start, way)
        cues: list[list[int]] = [[]]
        way = ending[-1]
        while way[4]:
            cues[-1].insert(0, way[1])
            if way[2] == 0:
                cues.append([])
            way = way[4]
        return cues[-2::-1]


def _piece_times(result: SplitResult, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(characters + 1,) the time of the piece that starts at each place of the written text, and
    of the one that ends there; NaN where there is none. `kinds` has each place's `Cut`."""
    speech, place = result.speech, result.edited.place
    offsets, starts, ends = speech.offsets, speech.starts, speech.ends
    places = place(offsets)
    if speech.timing == "words":
        # A word that lasts too long holds a silence: before it if it opens a phrase, else after.
        longest = _SLOWEST_CHARACTER * np.diff(offsets)
        stretched = ends - starts > longest + CUE_SILENCE
        opens = (kinds[places[:-1]] <= Cut.PHRASE) | (places[:-1] == 0)
        opens &= kinds[places[1:]] > Cut.PHRASE
        starts, ends = (
            np.where(stretched & opens, ends - longest, starts),
            np.where(stretched & ~opens, starts + longest, ends),
        )
    starting, ending = np.full((2, len(kinds)), np.nan)
    # A piece whose first or last word was dropped does not have the time of what is left.
    whole = place(offsets[:-1] + 1) > places[:-1]
    starting[places[:-1][whole]] = starts[whole]
    whole = place(offsets[1:] - 1) < places[1:]
    ending[places[1:][whole]] = ends[whole]
    return starting, ending


def _times_at(
    result: SplitResult,
    places: np.ndarray,
    starting: np.ndarray,
    ending: np.ndarray,
    silences: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """When the text after each place starts, and when the text before it ends, in seconds."""
    tokens = result.tokens
    opens, closes = result.edited.place(tokens.starts), result.edited.place(tokens.ends)
    untimed = np.isnan(starting[places] + ending[places])
    wanted = places[untimed]
    after = np.minimum(closes.searchsorted(wanted, "right"), len(opens) - 1)
    before = np.maximum(opens.searchsorted(wanted) - 1, 0)
    times = np.array(
        [
            [value_at(result.doc, name, at) for at in tokens.starts[found].tolist()]
            for name, found in ((START, after), (END, before))
        ],
        float,
    )
    inside = (after == before) & (opens[after] < wanted) & (wanted < closes[after])
    share = (wanted - opens[after])[inside] / (closes - opens)[after][inside]
    times[:, inside] = times[0, inside] + share * (times[1] - times[0])[inside]
    given = np.array([starting[places], ending[places]])
    given[:, untimed] = np.where(np.isnan(given[:, untimed]), times, given[:, untimed])
    starts, ends = given
    # A silence inside a phrase is a stray time. The phrase was spoken where most of it is.
    strays = np.setdiff1d(silences, places).tolist()
    for cut, found in groupby(strays, places.searchsorted):
        if 0 < cut < len(places):
            edges = [places[cut - 1], *found, places[cut]]
            parts = [(len(spoken_only(result.edited.text[a:b])), a, b) for a, b in pairwise(edges)]
            _, start, end = max(parts)
            starts[cut - 1] = starting[start] if start > edges[0] else starts[cut - 1]
            ends[cut] = ending[end] if end < edges[-1] else ends[cut]
    return starts, ends
