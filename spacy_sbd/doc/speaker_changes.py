"""Where the speaker changes.

A diariser's change goes to the best boundary nearby. Its own place has a head start, which is
greater the more of the talk's earlier changes stood where a sentence could end.
"""

from typing import NamedTuple

import numpy as np

from ..japanese.roles import Trait
from ..models.boundary_model import FORBIDDEN, FORCED, GapScores
from .batch import Batch
from .extensions import LOOSE_SPEAKERS, SPEAKER, doc_value

# How many characters a change may move, and what each costs in log odds.
REACH, _STEP_COST = 20, 0.15
_UNSCORED, _BEFORE_PARTICLE, _CERTAIN, _TALK_EDGE = -7.0, -12.0, 2.0, -0.5
# A change below these odds is taken for misplaced, and is remembered for so many words.
_MISPLACED, _MEMORY = -2.0, 320
# The head start in log odds, by the share of misplaced changes. A talk opens as if it had had
# two changes, with the usual share.
_SHARES, _HEAD_STARTS, _USUAL_SHARE = (0.05, 0.4), (2.0, 0.0), 0.15


class SpeakerChanges(NamedTuple):
    changes: np.ndarray  # the tokens at which a speaker takes over
    moved: tuple[np.ndarray, list[str]] | None  # offsets and speakers, if changes may have moved


_NO_CHANGES = SpeakerChanges(np.zeros(0, np.intp), None)


def find_turns(batch: Batch, scores: GapScores, fixed: np.ndarray) -> SpeakerChanges:
    """Where the speakers change, once a diariser's changes have moved to likely boundaries."""
    if not batch.has(SPEAKER):
        return _NO_CHANGES
    offsets, speakers = _speakers(batch)
    owners = batch.bases.searchsorted(offsets, "right") - 1
    loose = [number for number, doc in enumerate(batch.docs) if doc_value(doc, LOOSE_SPEAKERS)]
    if loose:
        odds = _boundary_odds(batch, scores, fixed)
        for number in loose:
            rows = slice(*owners.searchsorted([number, number + 1]))
            speakers[rows] = _moved(batch, number, offsets[rows], speakers[rows], odds)
    changes = (speakers[1:] != speakers[:-1]) & (owners[1:] == owners[:-1])
    tokens = batch.token_offsets.searchsorted(offsets[1:][changes])
    return SpeakerChanges(tokens, (offsets, speakers.tolist()) if loose else None)


def _speakers(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Offsets in order, and their speakers. Tokens before a Doc's first name have None."""
    offsets, names = batch.read(SPEAKER)
    named = np.append(np.sort(offsets), -1)
    opening = named[named[:-1].searchsorted(batch.bases)]
    opening[:-1][opening[:-1] >= batch.bases[1:]] = -1  # a Doc with no name at all
    tokens = batch.token_offsets
    unnamed = tokens[tokens < opening[batch.bases.searchsorted(tokens, "right") - 1]]
    offsets = np.append(offsets, unnamed)
    order = offsets.argsort()
    return offsets[order], np.array(names + [None] * len(unnamed), object)[order]


def _boundary_odds(batch: Batch, scores: GapScores, fixed: np.ndarray) -> np.ndarray:
    bound = batch.words.columns["traits"] & Trait.BOUND.value > 0
    odds = np.where(bound, _BEFORE_PARTICLE, _UNSCORED)
    odds[scores.gaps] = scores.log_odds.mean(axis=1).clip(odds[scores.gaps], _CERTAIN)
    odds[fixed == FORCED] = _CERTAIN
    odds[fixed == FORBIDDEN] = _BEFORE_PARTICLE
    odds[batch.firsts] = odds[batch.ends] = _TALK_EDGE
    return odds


def _head_starts(batch: Batch, words: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """One for each of a talk's changes, at `words`. One before a particle or ending gets none."""

    def lately(places: np.ndarray) -> np.ndarray:
        return places.searchsorted(words) - places.searchsorted(words - _MEMORY)

    shares = (lately(words[odds[words] < _MISPLACED]) + 2 * _USUAL_SHARE) / (lately(words) + 2)
    free = batch.words.columns["traits"][words] & Trait.BOUND.value == 0
    return np.interp(shares, _SHARES, _HEAD_STARTS) * free


def _moved(
    batch: Batch, number: int, offsets: np.ndarray, speakers: np.ndarray, odds: np.ndarray
) -> np.ndarray:
    """One Doc's speakers, token by token, once its changes have moved."""
    changes = (speakers[1:] != speakers[:-1]).nonzero()[0] + 1
    words = batch.offsets.searchsorted(offsets[changes])
    limits, head_starts = np.append(words[1:], batch.ends[number]), _head_starts(batch, words, odds)
    lowest, places = int(batch.firsts[number]), []
    for word, highest, head_start in zip(words, limits, head_starts, strict=False):
        near = np.arange(max(lowest, word - REACH), min(highest, word + REACH) + 1)
        distances = abs(batch.cuts[near] - batch.cuts[word])
        merits = odds[near] - _STEP_COST * distances + head_start * (near == word)
        places.append(lowest := int(near[np.where(distances <= REACH, merits, -np.inf).argmax()]))
    turns = batch.cuts[places].searchsorted(offsets, "right")
    return speakers[np.append(0, changes)[turns]] if len(speakers) else speakers
