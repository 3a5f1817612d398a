"""Where the speaker changes. A diariser's changes are moved to the best boundary nearby."""

from typing import NamedTuple

import numpy as np

from ..japanese.roles import Trait
from ..models.boundary_model import FORBIDDEN, FORCED, GapScores
from .batch import Batch
from .extensions import LOOSE_SPEAKERS, SPEAKER, doc_value

# How many characters a change may move, and what each costs in log odds.
REACH, _STEP_COST = 20, 0.15
# A change with these odds stays, even beside a better boundary: that may be a short reply's.
_PLAUSIBLE = -0.5
_UNSCORED, _BEFORE_PARTICLE, _CERTAIN = -7.0, -12.0, 2.0


class SpeakerChanges(NamedTuple):
    changes: np.ndarray  # the tokens at which a speaker takes over
    moved: (
        tuple[np.ndarray, list[str]] | None
    )  # offsets and new speakers, if changes may have moved


def find_turns(batch: Batch, scores: GapScores, fixed: np.ndarray) -> SpeakerChanges:
    """Where the speakers change, once a diariser's changes have moved to likely boundaries."""
    if not batch.has(SPEAKER):
        return SpeakerChanges(np.zeros(0, np.intp), None)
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
    odds[batch.firsts] = odds[batch.ends] = _PLAUSIBLE
    return odds


def _moved(
    batch: Batch, number: int, offsets: np.ndarray, speakers: np.ndarray, odds: np.ndarray
) -> np.ndarray:
    """One Doc's speakers, token by token, once its changes have moved."""
    changes = (speakers[1:] != speakers[:-1]).nonzero()[0] + 1
    words = batch.offsets.searchsorted(offsets[changes]).tolist()
    lowest, places = int(batch.firsts[number]), []
    for word, highest in zip(words, [*words[1:], int(batch.ends[number])], strict=False):
        best = max(word, lowest)
        if odds[best] < _PLAUSIBLE:
            near = np.arange(max(lowest, best - REACH), min(highest, best + REACH) + 1)
            distances = abs(batch.cuts[near] - batch.cuts[best])
            merits = np.where(distances <= REACH, odds[near] - _STEP_COST * distances, -np.inf)
            best = int(near[merits.argmax()])
        places.append(lowest := best)
    turns = batch.cuts[places].searchsorted(offsets, "right")
    return speakers[np.append(0, changes)[turns]] if len(speakers) else speakers
