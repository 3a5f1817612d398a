"""From a model's scores to a Doc's sentences. Any component can use these two functions."""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START

from ..japanese.clause_patterns import Level
from ..models.boundary_model import FORBIDDEN, FORCED, FREE, BoundaryModel
from .batch import Batch
from .constraints import fixed_by_marks
from .extensions import LOOSE_SPEAKERS, SCORE, SPEAKER, pop_doc_value
from .speaker_changes import SpeakerChanges, find_turns

# Lower scores are left at the default, 0.
_LOWEST_SCORE = 0.01
_BELIEVED = 0.0  # log odds


class SentenceStarts(NamedTuple):
    """A detector's prediction. The arrays run through the tokens of all the batch's Docs."""

    batch: Batch
    starts: np.ndarray  # (tokens,) 1 where a sentence starts, and -1 elsewhere
    scores: np.ndarray  # (tokens,) the probability of a start
    turns: SpeakerChanges


def find_starts(
    model: BoundaryModel,
    batch: Batch,
    preset: np.ndarray,
    *,
    threshold: float | None = None,
    strong_clauses: bool = False,
    marks: str = "judge",
) -> SentenceStarts:
    """Let the model decide the gaps that nothing else settles.

    From weakest to strongest, it gives way to strong clauses if asked, to marks, to speaker
    changes, and to `preset`: (tokens,) 1 or -1 where `is_sent_start` is given, and else 0.
    """
    scores = model.score(batch.words)
    judges = getattr(model, "judges_stops", False)
    fixed = fixed_by_marks(batch, marks, model_judges=judges)
    if judges and len(batch.mark_offsets):
        # A stop that the model believes is kept whatever the threshold.
        at_stop = batch.words.columns["stop"][scores.gaps] > 0
        believed = scores.gaps[at_stop][scores.log_odds[at_stop].mean(axis=1) > _BELIEVED]
        fixed[believed[fixed[believed] == FREE]] = FORCED
    fixed[batch.tokens < 0] = FORBIDDEN
    turns = find_turns(batch, scores, fixed)
    given = np.zeros(len(preset) + 1, np.int64)  # the last place stands for "no token"
    given[turns.changes] = FORCED
    _overlay(given, preset)
    given.put(_token_edges(batch), FORCED)
    given[-1] = FREE
    _overlay(fixed, given[batch.tokens])
    fixed[batch.firsts] = FORCED
    if strong_clauses:
        fixed[(batch.words.columns["clause"] == Level.STRONG) & (fixed == FREE)] = FORCED
    opens, probabilities = model.decode(batch.words, scores, fixed, threshold)
    opens[batch.firsts], probabilities[batch.firsts] = False, 0.0  # marks may precede these
    starts, token_scores = np.full(len(given), FORBIDDEN, np.int64), np.zeros(len(given))
    starts[batch.tokens[opens]] = FORCED
    _overlay(starts, given)
    token_scores[batch.tokens] = probabilities
    token_scores[given == FORCED] = 1.0
    return SentenceStarts(batch, starts[:-1], token_scores[:-1], turns)


def write_starts(found: SentenceStarts) -> None:
    """Set `is_sent_start` and `sbd_score`, and the speakers if their changes have moved."""
    batch = found.batch
    # The `is_sent_start` setter scans the whole Doc on every call.
    column: Any = found.starts.view(np.uint64)[:, None]
    for doc, (start, end) in zip(batch.docs, pairwise(_token_edges(batch)), strict=True):
        doc.from_array([SENT_START], column[start:end])
    scored = (found.scores >= _LOWEST_SCORE).nonzero()[0]
    batch.write(SCORE, batch.token_offsets[scored], found.scores[scored].round(4).tolist())
    if found.turns.moved:
        batch.write(SPEAKER, *found.turns.moved)
        for doc in batch.docs:
            pop_doc_value(doc, LOOSE_SPEAKERS)


def _overlay(decisions: np.ndarray, stronger: np.ndarray) -> None:
    settled = stronger.nonzero()[0]
    decisions[settled] = stronger[settled]


def _token_edges(batch: Batch) -> list[int]:
    return [0, *accumulate(map(len, batch.docs))]
