"""What a stop, segment edge or pause is worth, judged within its own talk.

A careful writer marks every sentence end and nothing else; one recogniser cuts at half the ends
and at many other pauses. Each such habit is a pair of rates. The talk so far, compared with what
the words alone say, shows which habits are likely, and those give the evidence its odds.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...japanese.phrasing import NOUNS
from ...japanese.roles import Role, Trait
from ..gap_evidence import Evidence, Stop
from ..words import WordTable
from .history import HISTORY_SPAN

# How often the evidence stands at a sentence end, and at a likely place that is none. The first
# habit is to be careful: it seems imperfect because the words are an imperfect judge.
_HABITS = [
    (0.9, 0.12),
    (0.001, 0.001),
    (0.85, 0.7),
    *product((0.1, 0.3, 0.55), (0.02, 0.15, 0.5, 0.9)),
]
_AT_ENDS, _ELSEWHERE = np.array(_HABITS).T
_LOG_PRIOR = np.array([3.0, 3.0, *[0] * (len(_HABITS) - 2)])
_LOG_ODDS_PER_MARGIN = 3.0
# Wrong evidence gathers where the words allow an end: its rate grows by this power of the chance.
_GATHERING = 0.6
_CLASSES = np.array([-2.0, -1.6, -1.1, -0.6, -0.25, 0.3, 1, 2, 3, 4, 5])
_COLUMNS = ("seen", *(f"odds_{name.lower()}" for name in Evidence.__members__))
_BLOCK = 4096

# Untimed text is taken for a person's unless the careful habit is less likely than this.
_CAREFUL_BELIEF, _CAREFUL_LOG_ODDS = 0.02, 6.0
# Until this many stops have shown the habit, one below this margin gets no credit from it,
# unless it follows a noun: the words seldom tell of such an end. Nor does one after は, が or を.
_FEW_STOPS, _UNBELIEVABLE = 4, -1.25
# Once this many gaps above this margin have passed with no stop, the marks have lapsed.
_LAPSE, _CLEAR_END = 2, 0.5


class Trust(NamedTuple):
    odds: np.ndarray  # (gaps, kinds of `Evidence`) the log odds that each adds, there or absent
    careful: np.ndarray  # (gaps,) log odds that make a careful person's stops the only ends


def weigh_evidence(words: WordTable, gaps: np.ndarray, margins: np.ndarray) -> Trust | None:
    """Judge the evidence at `gaps`, given their text margins. A kind that the talk has not lately
    had adds nothing, and no evidence at all gives None. Also adds the columns `seen`, for which
    kinds it has had, and `odds_*`."""
    cues = words.columns["cues"][gaps]
    if not np.count_nonzero(cues):
        words.columns.update(dict.fromkeys(_COLUMNS, np.zeros(len(words), np.uint8)))
        return None
    odds, careful = np.zeros((len(gaps), len(Evidence))), np.zeros(len(gaps))
    columns = np.zeros((len(_COLUMNS), len(words)), np.uint8)
    words.columns.update(zip(_COLUMNS, columns, strict=True))
    present = int(np.bitwise_or.reduce(cues))
    chances = 1 / (1 + np.exp(-_LOG_ODDS_PER_MARGIN * margins))
    oldest = gaps.searchsorted(np.maximum(gaps - HISTORY_SPAN, words.first[gaps]))
    for kind, cue in enumerate(Evidence):
        if present & cue.value:
            here = cues & cue.value > 0
            found, beliefs = _by_habits(here, chances, oldest)
            seen = here | (_count_since(here, oldest) > 0)
            odds[:, kind] = found * seen
            columns[0, gaps[seen]] |= cue.value
            columns[kind + 1, gaps[seen]] = _CLASSES.searchsorted(found[seen]) + 1
            if cue is Evidence.STOP:
                careful = _keep_stops(words, gaps, margins, oldest) * (beliefs > _CAREFUL_BELIEF)
    # A recogniser's good stretches look just as careful, and are not.
    return Trust(odds, careful * (words.columns["timed"][gaps] == 0))


def _count_since(counted: np.ndarray, oldest: np.ndarray) -> np.ndarray:
    totals = np.append(0, counted.cumsum())
    return totals[:-1] - totals[oldest]


def _by_habits(here: np.ndarray, chances: np.ndarray, oldest: np.ndarray) -> np.ndarray:
    """(2, gaps) the evidence's log odds, and the belief in the careful habit."""
    found = np.zeros((2, len(here)))
    for start in range(0, len(here), _BLOCK):
        low, end = oldest[start], start + _BLOCK
        there, chance = here[low:end, None], chances[low:end, None]
        wrongly = _ELSEWHERE * chance**_GATHERING
        if_end = np.where(there, _AT_ENDS, 1 - _AT_ENDS)
        if_not = np.where(there, wrongly, 1 - wrongly)
        fits = np.log(chance * if_end + (1 - chance) * if_not)
        totals, judged = fits.cumsum(axis=0) - fits, slice(start - low, None)
        fits = totals[judged] - totals[oldest[start:end] - low] + _LOG_PRIOR
        beliefs = np.exp(fits - fits.max(axis=1, keepdims=True))
        ends, others = ((beliefs * rates[judged]).sum(axis=1) for rates in (if_end, if_not))
        # Rounded, since sums of floats differ in their last bits with the batch.
        found[0, start:end] = np.rint(np.log(ends / others) * 16) / 16
        found[1, start:end] = beliefs[:, 0] / beliefs.sum(axis=1)
    return found


def _keep_stops(
    words: WordTable, gaps: np.ndarray, margins: np.ndarray, oldest: np.ndarray
) -> np.ndarray:
    stops, bound = words.columns["stop"][gaps], words.columns["traits"][gaps] & Trait.BOUND.value
    roles = words.columns["role"][gaps - 1]
    plausible = NOUNS[roles] & (bound == 0) | (margins > _UNBELIEVABLE) & (roles != Role.CASE)
    shown = _count_since(stops > 0, oldest) >= _FEW_STOPS
    since_stop = np.maximum.accumulate((np.arange(len(stops)) + 1) * (stops > 0))
    lapsed = (
        _count_since(margins > _CLEAR_END, np.minimum(since_stop, np.arange(len(stops)))) >= _LAPSE
    )
    kept = (stops != Stop.IN_WORD) & (shown | plausible)
    return _CAREFUL_LOG_ODDS * np.where(stops > 0, kept, -1.0 * (shown & ~lapsed))
