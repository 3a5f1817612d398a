"""Subtitle cues: sentences cut to fit, and timed so that one is on the screen at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import numpy as np

from ..doc.extensions import END, START, value_at
from ..errors import InputError
from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence
from ..transcript.transcript import Transcript
from .format_table import SubtitleLimits
from .subtitle_breaks import Cut, find_cuts

# A shorter cue stays on through the silence after it.
SHORTEST_CUE = 1.0
# A cue that is left less than a blink, as where times coincide, takes a glimpse from the next.
_BLINK, _GLIMPSE = 0.1, 0.3
# Costs, on the scale of those of the cuts. A line's grows with the square of its length, which
# balances the lines; a line break inside a cue matters less than the end of a cue.
_CUE_COST, _LINE_COST, _FULL_LINE_COST, _LINE_BREAK_SHARE = 2.5, 1.5, 3.0, 0.6
_PAUSE_GAIN, _LONG_PAUSE = 2.5, 1.0
_CUT_NAMES = [cut.name.lower() for cut in Cut]


@dataclass
class Cue:
    """`cut` is what it ends at: "sentence" or, where a cap forced the cut, "clause", "phrase" or
    the last resort that a phrase longer than a line needed."""

    lines: list[str]
    start: float
    end: float
    speaker: str | None
    cut: str

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def forced(self) -> bool:
        """Whether its sentence goes on in the next cue."""
        return self.cut != "sentence"


def require_times(transcript: Transcript) -> Transcript:
    if transcript.text and transcript.timing == "none":
        raise InputError(
            f"{transcript.source or 'The text'}: has no times, and subtitles need them. Give the "
            "recogniser's JSON, SRT or WebVTT output."
        )
    return transcript


def make_cues(talk: SplitResult, caps: SubtitleLimits) -> list[Cue]:
    cutter = _Cutter(talk, caps) if any(talk.spans) else None
    cues: list[Cue] = []
    for sentence, span in zip(talk.sentences, talk.spans, strict=True):
        if sentence.start is None or sentence.end is None:
            raise InputError(f"{talk.name or 'The text'}: has no timed words to make subtitles of.")
        fits = len(sentence.text) <= caps.max_chars
        if cutter and span and not (fits and sentence.end - sentence.start <= caps.max_seconds):
            cues += cutter.cut(sentence, span)
            continue
        # A backchannel waits for the sentence that it overlaps.
        start = max(sentence.start, cues[-1].end) if cues and not span else sentence.start
        end = max(start, sentence.end)
        cues += _by_length(sentence.text, start, end, sentence.speaker, caps)
    _schedule(cues, caps.max_seconds)
    return cues


def _by_length(
    text: str, start: float, end: float, speaker: str | None, caps: SubtitleLimits
) -> list[Cue]:
    """A short sentence, or a backchannel: that has no tokens to be cut at."""
    if len(text) <= caps.max_chars:
        return [Cue([text], start, end, speaker, "sentence")]
    lines = [text[at : at + caps.max_chars] for at in range(0, len(text), caps.max_chars)]
    groups = [lines[at : at + caps.max_lines] for at in range(0, len(lines), caps.max_lines)]
    times = pairwise(np.linspace(start, end, len(groups) + 1).tolist())
    cues = [
        Cue(group, *time, speaker, "character") for group, time in zip(groups, times, strict=True)
    ]
    cues[-1].cut = "sentence"
    return cues


class _Cutter:
    def __init__(self, talk: SplitResult, caps: SubtitleLimits) -> None:
        self._caps, self._text = caps, talk.edited.text
        cuts = find_cuts(talk, caps.max_chars)
        starts, ends = _times_at(talk, cuts.places)
        pauses = np.clip(starts - ends, 0, _LONG_PAUSE)
        self._places, self._kinds = cuts.places.tolist(), cuts.kinds.tolist()
        self._costs = (cuts.costs - _PAUSE_GAIN * pauses).tolist()
        self._starts, self._ends = starts.tolist(), ends.tolist()
        self._reach = (cuts.places.searchsorted(cuts.places + caps.max_chars, "right")).tolist()
        self._cut_at_start = cuts.places.searchsorted(talk.edited.place(talk.tokens.starts))
        self._cut_at_end = cuts.places.searchsorted(talk.edited.place(talk.tokens.ends))
        widths = np.arange(min(caps.max_chars, len(self._text)) + 1) / caps.max_chars
        self._line_costs = (_LINE_COST + _FULL_LINE_COST * widths**2).tolist()

    def cut(self, sentence: Sentence, span: range) -> Iterator[Cue]:
        first, last = int(self._cut_at_start[span[0]]), int(self._cut_at_end[span[-1]])
        text, places, time = self._text, self._places, sentence.start or 0.0
        for edges in self._layout(first, last):
            lines = [text[places[start] : places[end]].strip() for start, end in pairwise(edges)]
            time = max(self._starts[edges[0]], time)
            cut = _CUT_NAMES[self._kinds[edges[-1]]]
            if lines := list(filter(None, lines)):
                yield Cue(lines, time, self._ends[edges[-1]], sentence.speaker, cut)

    def _layout(self, first: int, last: int) -> list[list[int]]:
        """The cheapest cues from cut `first` to cut `last`, each as the edges of its lines."""
        places, ends, line_costs = self._places, self._ends, self._line_costs
        size, max_seconds = last - first + 1, self._caps.max_seconds
        # Per number of lines in the open cue, and per cut: the least cost, and the way there as
        # (cut, lines in the cue, the cue's latest end, the way before).
        totals = [[inf] * size for _ in range(min(self._caps.max_lines, size) + 1)]
        ways: list[list] = [[None] * size for _ in totals]
        layers = list(zip(range(1, len(totals)), totals, ways, totals[1:], ways[1:], strict=False))
        closed, way = 0.0, None
        for here, cut in enumerate(range(first, last)):
            totals[0][here] = closed + _CUE_COST + (1 - _LINE_BREAK_SHARE) * self._costs[cut]
            ways[0][here] = (cut, 0, self._starts[cut] + max_seconds, way)
            place, toll = places[cut], _LINE_BREAK_SHARE * self._costs[cut]
            targets = range(cut + 1, min(max(self._reach[cut], cut + 2), last + 1))
            closed = inf
            for lines, total_at, way_at, next_totals, next_ways in layers:
                if (previous := way_at[here]) is not None:
                    base, deadline = total_at[here] + toll, previous[2]
                    for there, target in enumerate(targets, here + 1):
                        # One phrase alone may overrun: its time is clipped later.
                        if ends[target] > deadline and (lines > 1 or there > here + 1):
                            break
                        total = base + line_costs[places[target] - place]
                        if total < next_totals[there]:
                            next_totals[there] = total
                            next_ways[there] = (target, lines, deadline, previous)
                if next_totals[here + 1] < closed:
                    closed, way = next_totals[here + 1], next_ways[here + 1]
        cues: list[list[int]] = [[]]
        while way:
            cues[-1].insert(0, way[0])
            if way[1] == 0:
                cues.append([])
            way = way[3]
        return cues[-2::-1]


def _times_at(talk: SplitResult, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """When the text after each place starts, and when the text before it ends."""
    tokens = talk.tokens
    opens, closes = talk.edited.place(tokens.starts), talk.edited.place(tokens.ends)
    after = np.minimum(closes.searchsorted(places, "right"), len(opens) - 1)
    before = np.maximum(opens.searchsorted(places) - 1, 0)
    starts, ends = (
        np.array([value_at(talk.doc, name, at) for at in tokens.starts[found].tolist()], float)
        for name, found in ((START, after), (END, before))
    )
    inside = (after == before) & (opens[after] < places) & (places < closes[after])
    share = (places - opens[after])[inside] / (closes - opens)[after][inside]
    starts[inside] = ends[inside] = starts[inside] + share * (ends - starts)[inside]
    return starts, ends


def _schedule(cues: list[Cue], max_seconds: float) -> None:
    """Give each cue time of its own. Two that overlap share theirs, by length."""
    cues.sort(key=lambda cue: cue.start)
    free = 0.0
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        start = round(max(cue.start, free), 3)
        end = max(cue.end, start + SHORTEST_CUE)
        if following and following.start < cue.end:
            share = len(cue.text) / (len(cue.text) + len(following.text))
            fair = start + share * (max(cue.end, following.end) - start)
            end = max(min(cue.end, fair), following.start, start + _GLIMPSE)
        elif following:
            end = min(end, following.start)
            if end - start < _BLINK:
                end = start + _GLIMPSE
        cue.start = start
        cue.end = free = round(min(end, start + max_seconds), 3)
