"""What is decided once per file: the unit of time, where a recording starts, and the order."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ..errors import warn
from .assembly import Draft, Piece, TimedWords, in_time_order, start_of
from .transcript import Transcript

TIME_UNITS = {"s": 1, "cs": 100, "ms": 1000, "us": 1_000_000}
# A character takes about 0.15 s. These bound its length in a file's own unit.
_SURELY_SECONDS, _MILLISECONDS = 5, (30, 5000)
_ROWS_FOR_UNIT = 300
_NEAR_THE_START = 0.05  # as a share of the recording so far


def assemble(drafts: Sequence[Draft], time_unit: str | None = None) -> list[Transcript]:
    """A transcript for each recording in one file's drafts. `time_unit` is one of `TIME_UNITS`."""
    unit = TIME_UNITS[time_unit] if time_unit else guess_unit(drafts)
    transcripts = []
    for draft in drafts:
        runs = [draft.parts[a:b] for a, b in pairwise([0, *restarts(draft.parts), None])]
        if len(runs) > 1:
            warn(f"the clock starts again, so the file is read as {len(runs)} recordings.")
        for number, parts in enumerate(runs, 1):
            name = ".".join(filter(None, (draft.recording, str(number) * (len(runs) > 1))))
            if not draft.spoken_order and _out_of_order(parts):
                parts = in_time_order(parts)
            one = draft._replace(parts=parts, per_second=draft.per_second or unit)
            transcripts.append(one._replace(recording=name or None).join())
    return transcripts or [Draft([]).join()]


def guess_unit(drafts: Sequence[Draft]) -> float:
    """1 for seconds or 1000 for milliseconds, from how long a character takes to say."""
    rows = (row for draft in drafts if draft.per_second is None for row in _rows(draft.parts))
    table = np.array(list(islice(rows, _ROWS_FOR_UNIT)), float).reshape(-1, 3)
    starts, ends, letters = table.T
    with np.errstate(all="ignore"):
        lengths = ends - starts if (ends > starts).any() else np.diff(starts, append=np.nan)
        paces = (lengths / letters)[(lengths > 0) & np.isfinite(lengths)]
    pace = np.sort(paces)[(len(paces) - 1) // 2] if len(paces) else 0
    per_second = 1000 if pace > _MILLISECONDS[0] else 1
    if pace > _MILLISECONDS[1] or (per_second == 1 and pace > _SURELY_SECONDS):
        warn(
            f"the times are read as {'seconds' if per_second == 1 else 'milliseconds'}, so a "
            f"character lasts {pace / per_second:.0f} s. If that is wrong, give --time-unit."
        )
    return per_second


def _rows(parts: Sequence[Piece | TimedWords]) -> Iterator[tuple[Any, Any, int]]:
    """The start, end and number of letters of each timed word or segment that has letters."""
    for part in parts:
        rows = [part[:3]] if isinstance(part, Piece) else zip(*part[:3], strict=True)
        for text, start, end in rows:
            if start is not None and (letters := sum(map(str.isalnum, str(text)))):
                yield start, end, letters


def restarts(parts: Sequence[Piece | TimedWords]) -> list[int]:
    """The parts at which the clock starts again.

    A cue that was added late stands alone or fits a gap. After a restart, several parts are
    behind the clock, and they begin near its start or collide with earlier ones.
    """
    starts = np.array([start_of(part) for part in parts], float)
    timed = np.flatnonzero((starts >= 0) & np.isfinite(starts))
    starts = starts[timed]
    jumps = (np.flatnonzero(starts[1:] < starts[:-1]) + 1).tolist()
    if not jumps:
        return []
    known = [parts[index] for index in timed.tolist()]
    ends = np.array([p.end if isinstance(p, Piece) else p.ends[-1] for p in known], float)
    speakers = [part.speaker for part in known]
    found, first = [], 0
    for before, jump, stop in zip([0, *jumps], jumps, [*jumps[1:], len(starts)], strict=False):
        clock = starts[max(jump - 2, first)]  # the start just before may be a stray one
        behind = starts[jump:stop][starts[jump:stop] < starts[jump - 1]]
        others = {*speakers[before:jump]}.isdisjoint(speakers[jump:stop])
        if len(behind) < 2 or behind[0] > clock or (others and len({*speakers[jump:stop]}) == 1):
            continue  # the last case is a file that lists one speaker after another
        opening = np.fmax(starts[first], ends[first]) + _NEAR_THE_START * (clock - starts[first])
        earlier = before + starts[before:jump].searchsorted(behind, "right") - 1
        collisions = ((earlier >= before) & (behind < ends[earlier])).sum()
        if behind[0] <= opening or (collisions > 2 and 2 * behind[0] < clock + starts[first]):
            found.append(int(timed[first := jump]))
    return found


def _out_of_order(parts: Sequence[Piece | TimedWords]) -> bool:
    """Whether a cue starts before the one above it. Words are left to `repair_times`."""
    starts = [part.start for part in parts if isinstance(part, Piece)]
    times = np.array(starts, float)
    times = times[times >= 0]
    return len(starts) == len(parts) and bool((times[1:] < times[:-1]).any())
