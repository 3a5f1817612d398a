"""Lift a listener's はい out of the speech that it overlaps, so that it cuts no sentence."""

import math
import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from .times import pauses_between
from .transcript import Transcript

_RESPONSE = re.compile(
    r"(?:(?:はい|はあ|はぁ|ええ|えぇ|えー|うん|うーん|うむ|ふん|ふーん|ふむ|へえ|へぇ|へー|ほう|ほお|ほー"
    r"|ああ|あぁ|あー|おお|おー|はー|ねえ|ねー|なるほどね?|確かに|たしかに|そうそう(?:そう)?|そっか"
    r"|そうですね|そうですよね|そうですか|そうなんですね|そうなんだ|そうだね|ですよね|ハイ|ウン)"
    r"[ー〜～っぇぁ、。，,.！!… ]*)+"
)
_LONGEST_RESPONSE = 20
_QUESTION_OR_REQUEST = re.compile(
    r"(?:[？?]|(?:(?:です|ます|ません|した|しょう)かね?|ください|お願い(?:いた)?します)[。 ]?)\s*$"
)
# A speaker who goes on within this many seconds had not given up the turn.
_LONGEST_GAP = 0.6
_LEAST_OVERLAP = 0.05


class Backchannel(NamedTuple):
    position: int  # where it stood, in the text without backchannels
    offset: int  # where it starts in the original text
    text: str
    start: float | None
    end: float | None
    speaker: str | None


class _Turn(NamedTuple):
    first: int
    stop: int
    speaker: str | None
    text: str
    start: float
    end: float


def is_response(text: str) -> bool:
    """Whether the text is only what a listener says: はい, うんうん, なるほど and the like."""
    return len(text) <= _LONGEST_RESPONSE and bool(_RESPONSE.fullmatch(text))


def awaits_reply(text: str) -> bool:
    """Whether the text ends in a question or request, so that a はい after it is an answer."""
    return bool(_QUESTION_OR_REQUEST.search(text[-12:]))


def without_backchannels(transcript: Transcript) -> tuple[Transcript, list[Backchannel]]:
    """The transcript without its backchannels, and those in order. With none, the same object."""
    speakers = transcript.speakers
    if transcript.timing == "none" or not speakers or speakers.count(speakers[0]) == len(speakers):
        return transcript, []
    lifted = _interjected(_turns(transcript))
    if not lifted:
        return transcript, []
    keep = np.ones(len(speakers), dtype=bool)
    backchannels, removed = [], 0
    for turn in lifted:
        keep[turn.first : turn.stop] = False
        offset = int(transcript.offsets[turn.first])
        start, end = (None if math.isnan(time) else time for time in (turn.start, turn.end))
        backchannels.append(
            Backchannel(offset - removed, offset, turn.text, start, end, turn.speaker)
        )
        removed += len(turn.text)
    rest = transcript.select(np.flatnonzero(keep))
    return replace(rest, pauses=pauses_between(rest.starts, rest.ends)), backchannels


def _turns(transcript: Transcript) -> list[_Turn]:
    """Each run of one speaker's pieces. Responses that open it while the speaker before is still
    talking are a turn apart, since their speaker was only listening then."""

    def turn(first: int, stop: int) -> _Turn:
        text = transcript.text[transcript.offsets[first] : transcript.offsets[stop]]
        start, end = float(transcript.starts[first]), float(transcript.ends[stop - 1])
        return _Turn(first, stop, transcript.speakers[first], text, start, end)

    turns: list[_Turn] = []
    first = 0
    for _, run in groupby(transcript.speakers):
        stop, own = first + len(list(run)), first
        while turns and own < stop and transcript.ends[own] <= turns[-1].end:
            own += 1
        if first < own < stop and transcript.starts[own] - transcript.ends[own - 1] > _LONGEST_GAP:
            opening = turn(first, own)
            if is_response(opening.text):
                turns.append(opening)
                first = own
        turns.append(turn(first, stop))
        first = stop
    return turns


def _interjected(turns: list[_Turn]) -> list[_Turn]:
    """The responses that stand between two stretches of one speaker's continuing speech, and
    those that `_turns` has set apart."""
    lifted: list[_Turn] = []
    waiting: list[_Turn] = []
    host = None
    for turn in turns:
        if host and turn.speaker == host.speaker:
            if all(_is_backchannel(response, host, turn) for response in waiting):
                lifted += waiting
            host, waiting = turn, []
        elif is_response(turn.text):
            if host:
                waiting.append(turn)
        else:
            if host and waiting and waiting[-1].speaker == turn.speaker:
                lifted.append(waiting[-1])
            host, waiting = turn, []
    return lifted


def _is_backchannel(response: _Turn, before: _Turn, after: _Turn) -> bool:
    if response.end <= before.end:
        return True
    if awaits_reply(before.text):
        return False
    overlap = np.fmax(before.end - response.start, response.end - after.start)
    return bool(overlap >= _LEAST_OVERLAP or after.start - before.end <= _LONGEST_GAP)
