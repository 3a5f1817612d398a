"""Subtitle cues: joined and timed so that one is on the screen at a time, and can be read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from ..errors import InputError, warn
from ..splitting.options import Settings
from ..splitting.result import SplitResult, split_transcript
from ..splitting.sentence import Sentence
from ..transcript.transcript import Transcript
from .format_table import Layout
from .marks import columns
from .subtitle_breaks import Cut
from .subtitle_input import FASTEST_CHARACTER
from .subtitle_layout import CUE_SILENCE, DASH, SHORTEST_CUE, CueDraft, Cutter, Line
from .text import clock

# In seconds: how far a cue's start may leave that of its words, and how much overlap is ignored.
_SLACK = 0.3
# In milliseconds: a shorter cue stays on through the silence after it; a shorter gap flickers.
_COMFORTABLE, _SHORTEST_GAP = 1000, 500
_CUT_NAMES = ["word" if Cut.LINK <= cut <= Cut.WORD else cut.name.lower() for cut in Cut]


@dataclass
class Cue:
    """One subtitle.

    Attributes:
        start, end: Seconds.
        speakers: The speaker of each line. Where they differ, the lines open with dashes.
        cut: What it ends at: "sentence" or, where a limit forced the cut, "clause", "phrase" or
            the last resort that a phrase wider than a line needed.
    """

    lines: list[str]
    start: float
    end: float
    speakers: list[str | None]
    cut: str

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def speaker(self) -> str | None:
        """None if it has two, or none with a name."""
        return self.speakers[0] if len(set(self.speakers)) == 1 else None

    @property
    def forced(self) -> bool:
        """Whether its sentence goes on in a later cue."""
        return self.cut != "sentence"

    @property
    def speed(self) -> float:
        """Full-width characters a second."""
        return sum(map(columns, self.lines)) / 2 / round(self.end - self.start, 3)


def make_cues(result: SplitResult, layout: Layout) -> list[Cue]:
    """The cues in order. It warns of those that are too fast."""
    name = result.name or "The text"
    if any(sentence.start is None or sentence.end is None for sentence in result.sentences):
        raise InputError(f"{name}: has no timed words to make subtitles of.")
    drafts = sorted(_drafts(result, layout), key=lambda draft: draft.start)
    drafts = _joined(drafts, layout)
    cues = []
    for draft, (start, end) in zip(drafts, _screen_times(drafts, layout), strict=True):
        lines, speakers = _written(draft.lines), [line.speaker for line in draft.lines]
        cues.append(Cue(lines, start / 1000, end / 1000, speakers, _CUT_NAMES[draft.cut]))
    if layout.reading_speed:
        _report_speed(cues, layout.reading_speed, name)
    return cues


def _drafts(result: SplitResult, layout: Layout) -> Iterator[CueDraft]:
    cutter = Cutter(result, layout) if any(result.spans) else None
    shared = _overlapping(result.sentences)
    for number, (sentence, span) in enumerate(zip(result.sentences, result.spans, strict=True)):
        if cutter and span:
            yield from cutter.cut(number, sentence.speaker, shared=number in shared)
        elif layout.style == "plain" and columns(sentence.text) <= 2 * layout.line_width:
            line = Line(sentence.text, sentence.speaker, "\u3000" * sentence.text[-1].isalnum())
            yield CueDraft([line], sentence.start or 0.0, sentence.end or 0.0, Cut.SENTENCE)
        else:  # a backchannel is not in the Doc, so it needs one of its own to be cut or restyled
            alone = Transcript.from_pieces(
                [sentence.text],
                [sentence.start],
                [sentence.end],
                speakers=[sentence.speaker],
                timing="segments",
            )
            yield from _drafts(split_transcript(alone, Settings()), layout)


def _overlapping(sentences: list[Sentence]) -> set[int]:
    """The numbers of the sentences during which another speaker talks."""
    found, longest, until = set(), 0, 0.0
    for number, sentence in enumerate(sentences):
        if (sentence.start or 0) < until - _SLACK and sentence.speaker != sentences[
            longest
        ].speaker:
            found |= {longest, number}
        if (sentence.end or 0) > until:
            longest, until = number, sentence.end or 0
    return found


def _joined(drafts: list[CueDraft], layout: Layout) -> list[CueDraft]:
    """Put each cue that has too little time to itself together with a neighbour, if they fit."""
    done: list[CueDraft] = []
    waiting = drafts[::-1]
    while waiting:
        draft = waiting.pop()
        room = waiting[-1].start - draft.start if waiting else inf
        overlapped = room < draft.end - draft.start - _SLACK
        inside = bool(done) and draft.start < done[-1].end - _SLACK
        if room < SHORTEST_CUE or overlapped or inside:
            with_last = done and (inside or not overlapped) and _join(done[-1], draft, layout)
            with_next = waiting and not inside and _join(draft, waiting[-1], layout)
            if with_last and with_next:
                distances = _distance(done[-1], draft), _distance(draft, waiting[-1])
                with_next = distances[1] <= distances[0] and with_next
            if with_next:
                waiting[-1] = with_next
                continue
            if with_last:
                done[-1] = with_last
                continue
        done.append(draft)
    return done


def _distance(first: CueDraft, second: CueDraft) -> float:
    """The pause between two cues, and more for a new speaker, a new sentence or a cut one."""
    turn = first.lines[-1].speaker != second.lines[0].speaker
    ends = first.cut == Cut.SENTENCE
    return second.start - first.end + turn + ends + 0.3 * (ends and second.cut != Cut.SENTENCE)


def _join(first: CueDraft, second: CueDraft, layout: Layout) -> CueDraft | None:
    """The two as one cue, if the limits allow it. Two speakers never share a line."""
    end = max(first.end, second.end)
    if end - first.start > layout.max_seconds or second.start - first.end >= CUE_SILENCE:
        return None
    lines = [*first.lines, *second.lines]
    while len(lines) > layout.max_lines:
        merges = [
            (columns(text := upper.text + upper.joint + lower.text), index, text)
            for index, (upper, lower) in enumerate(pairwise(lines))
            if upper.speaker == lower.speaker
        ]
        if not merges:
            return None
        _, index, text = min(merges)
        lines[index : index + 2] = [lines[index + 1]._replace(text=text)]
    if max(map(columns, _written(lines))) > 2 * layout.line_width:
        return None
    return CueDraft(lines, first.start, end, second.cut if second.end == end else first.cut)


def _written(lines: list[Line]) -> list[str]:
    """With two speakers in a cue, a dash opens the words of each."""
    texts, speakers, _ = zip(*lines, strict=True)
    if len(set(speakers)) == 1:
        return list(texts)
    opens = [True, *(upper != lower for upper, lower in pairwise(speakers))]
    return [DASH * dashed + text for dashed, text in zip(opens, texts, strict=True)]


def _screen_times(drafts: list[CueDraft], layout: Layout) -> Iterator[tuple[int, int]]:
    """Each cue's start and end in milliseconds, with no overlap and no flicker."""
    starts, longest = _screen_starts(drafts), int(min(layout.max_seconds, 1e9) * 1000)
    for number, draft in enumerate(drafts):
        start, end = starts[number], round(draft.end * 1000)
        if layout.reading_speed:
            needed = sum(columns(line.text) for line in draft.lines) / 2 / layout.reading_speed
            end = max(end, min(start + round(needed * 1000) + 1, end + _SHORTEST_GAP))
        end = min(max(end, start + _COMFORTABLE), start + longest)
        if number + 1 < len(starts) and starts[number + 1] - end <= _SHORTEST_GAP:
            end = starts[number + 1] = min(starts[number + 1], start + longest)
        yield start, end


def _screen_starts(drafts: list[CueDraft]) -> list[int]:
    """Starts in milliseconds. A short cue takes time from its neighbours, but no cue moves by more
    than the slack, so that a crowd of cues cannot push later speech from its time."""
    shortest, slack = round(SHORTEST_CUE * 1000), round(_SLACK * 1000)
    starts = [round(draft.start * 1000) for draft in drafts]
    earliest, latest = [start - slack for start in starts], [start + slack for start in starts]
    for number, (before, draft) in enumerate(pairwise(drafts), 1):
        if draft.start < before.end - _SLACK and not _follows(before, draft):
            # Two that overlap and could not be joined share their time.
            fair = min(before.end, (before.start + max(before.end, draft.end)) / 2)
            starts[number] = max(starts[number], round(fair * 1000))
            latest[number] = starts[number] + slack
        if before.end - before.start < FASTEST_CHARACTER * len(before.lines[0].text):
            # Its time is not that of speech, so it may go anywhere before the next cue.
            latest[number - 1] = starts[-1] + slack
    for number in range(len(starts) - 1, 0, -1):
        latest[number - 1] = min(latest[number - 1], latest[number] - 1)
    for number in range(1, len(starts)):
        starts[number] = min(max(starts[number], starts[number - 1] + shortest), latest[number])
    for number in range(len(starts) - 1, 0, -1):
        wanted = max(starts[number] - shortest, earliest[number - 1])
        starts[number - 1] = min(starts[number - 1], wanted, starts[number] - 1)
    for number, start in enumerate(starts):
        starts[number] = max(start, starts[number - 1] + 1 if number else 0)
    return starts


def _follows(before: CueDraft, draft: CueDraft) -> bool:
    """Whether one speaker just goes on, as in captions that stay up after they are spoken."""
    return before.lines[-1].speaker == draft.lines[0].speaker and draft.end >= before.end


def _report_speed(cues: list[Cue], limit: float, name: str) -> None:
    fast = [
        f"{number:>5}  {clock(cue.start)}  {cue.speed:4.1f}  {' / '.join(cue.lines)}"
        for number, cue in enumerate(cues, 1)
        if cue.speed > limit
    ]
    if fast:
        head = f"{name}: {len(fast)} of {len(cues)} cues have over {limit:g} characters a second:"
        warn("\n".join([head, *fast]))
