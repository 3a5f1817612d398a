"""Repair a recogniser's times, and recover the pauses that it hid in word durations."""

import re
from enum import Enum, auto

import numpy as np

LATEST_TIME = 1e10  # leaves room for Unix times
SHORTEST_PAUSE = 0.1
_USUAL_MORA = 0.125
_MORA_RANGE = (0.08, 0.3)
_WORDS_FOR_RATE = 3
_FRAMES_FOR_RATE = 100
# Saying something takes `slope * morae + extra` of the recording's median mora. The values for
# Whisper's tokens were fitted to its output for speech with known pauses.
_TOKEN_LENGTH = (0.75, 0.3)
_WORD_LENGTH = (1.0, 0.5)
# With no gap beside it, a smaller excess is more often a drawn-out sound than a silence.
_LEAST_EXCESS = 0.18


class Silence(Enum):
    """Where a producer puts the silence between two words."""

    BETWEEN = auto()
    IN_NEXT_TOKEN = auto()  # Whisper's pieces of a few characters
    IN_NEXT_WORD = auto()
    IN_PREVIOUS_WORD = auto()
    ONSETS_ONLY = auto()  # a word has no end of its own, and lasts until the next


def clock_seconds(clock: str, frames_per_second: int = 30) -> float:
    """Seconds from `1.5`, `1.5s`, `20ms`, `1:01.5`, `0:01:01,500` or, with frames, `0:01:01:15`."""
    if clock.endswith("ms"):
        return float(clock[:-2]) / 1000
    fields = re.split("[:;：]", clock.strip().removesuffix("s"))
    frames = float(fields.pop()) / frames_per_second if len(fields) == 4 else 0
    if len(fields) > 1:
        fields[-1] = fields[-1].replace(",", ".")
    return round(sum(float(field) * 60**n for n, field in enumerate(fields[::-1])) + frames, 6)


def frame_rate(text: str) -> int:
    """The frames in a second of a file's timecodes, going by the highest frame that it names."""
    frames = [int(frame) for frame in re.findall(r"\d[:;]\d\d[:;]\d\d[:;](\d\d)\b", text)]
    rates = (24, 25, 30, 50, 60, 100) if len(frames) >= _FRAMES_FOR_RATE else (30, 60, 100)
    return next(rate for rate in rates if rate > max(frames, default=0))


def repair_times(
    starts: np.ndarray, ends: np.ndarray, voices: np.ndarray, is_word: np.ndarray
) -> None:
    """Make impossible times unknown and each voice's starts run forwards, in place.

    All arrays are (pieces,). A word ends by the time that the next starts; a cue may overlap.
    """
    times = np.column_stack([starts, ends])
    times[~((times >= 0) & (times <= LATEST_TIME))] = np.nan
    if np.any(np.diff(times[~np.isnan(times)]) < 0):
        order = np.argsort(voices, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(voices[order])) + 1):
            times[rows] = _run_forwards(times[rows], is_word[rows])
    starts[:], ends[:] = times.T


def _run_forwards(times: np.ndarray, is_word: np.ndarray) -> np.ndarray:
    starts, ends = times.T
    # One start far too late would drag all that follow along with it.
    timed = np.flatnonzero(~np.isnan(starts))
    around = np.concatenate([[0], starts[timed], [np.inf]])
    before, here, after, later = around[:-3], around[1:-2], around[2:-1], around[3:]
    times[timed[:-1][(here > later) & (before <= after) & (here > after)]] = np.nan
    next_starts = np.append(np.fmin.accumulate(starts[::-1])[-2::-1], np.nan)
    np.copyto(ends, next_starts, where=is_word & (ends > next_starts) & ~(next_starts < starts))
    binding = np.column_stack([starts, np.where(is_word, ends, np.nan)])
    return np.maximum(times, np.nan_to_num(np.fmax.accumulate(binding.ravel())).reshape(-1, 2))


def trim_silence(starts: np.ndarray, ends: np.ndarray, morae: np.ndarray, silence: Silence) -> None:
    """Shorten words that last longer than it takes to say them, in place.

    `morae` is NaN for pieces that are not words, which stay as they are.
    """
    if silence is Silence.BETWEEN:
        return
    open_ended = np.zeros(len(starts), dtype=bool)
    if silence is Silence.ONSETS_ONLY:
        open_ended = np.isnan(ends) & ~np.isnan(morae)
        next_starts = np.append(starts[1:], np.nan)
        ends[open_ended] = np.maximum(starts, next_starts)[open_ended]
    durations = ends - starts
    slope, extra = _TOKEN_LENGTH if silence is Silence.IN_NEXT_TOKEN else _WORD_LENGTH
    spoken = _seconds_per_mora(durations, morae) * (slope * np.maximum(morae, 1) + extra)
    excess = durations - spoken
    if silence in (Silence.IN_NEXT_TOKEN, Silence.IN_NEXT_WORD):
        starts_late, ends_early = _silent_sides(starts, ends, excess)
        starts[starts_late] = (ends - spoken)[starts_late].round(3)
    else:
        ends_early = (excess >= _LEAST_EXCESS) | (open_ended & np.isnan(ends))
    ends[ends_early] = (starts + spoken)[ends_early].round(3)


def _silent_sides(
    starts: np.ndarray, ends: np.ndarray, excess: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The words that open with silence, and the few that close with it instead."""
    after_gap = pauses_between(starts, ends) > 0
    long = excess >= np.where(after_gap, SHORTEST_PAUSE, _LEAST_EXCESS)
    # A long word just before a gap, or before a longer word, ends a phrase: the pause is shared.
    before_pause = np.append(after_gap[1:] | (excess[1:] > excess[:-1]), False)
    closes = long & before_pause & ~after_gap
    return long & ~closes, closes


def _seconds_per_mora(durations: np.ndarray, morae: np.ndarray) -> float:
    usable = (durations > 0) & (morae >= 1)
    if usable.sum() < _WORDS_FOR_RATE:
        return _USUAL_MORA
    return float(np.clip(np.median(durations[usable] / morae[usable]), *_MORA_RANGE))


def pauses_between(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The silence before each piece: NaN where either side has no time."""
    pauses = np.full(len(starts), np.nan)
    # Where speakers overlap, the piece just before need not be the last to end.
    heard_until = np.where(np.isnan(ends), np.nan, np.fmax.accumulate(ends))
    pauses[1:] = (starts[1:] - heard_until[:-1]).round(3)
    pauses[pauses < SHORTEST_PAUSE] = 0.0
    return pauses
