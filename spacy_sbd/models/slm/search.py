"""The exact search for the boundaries that maximise log P(Y) + beta * N(Y) (paper, equation 2).

The total is the score of the unsplit text plus each boundary's gain, given the boundary before it.
That one matters only within the model's reach, so most candidates are decided on their own, and
a Viterbi search is left with the runs of close ones.
"""

from typing import Any

import numpy as np

from ..boundary_model import FORCED, FREE, Boundaries, GapScores
from ..words import WordTable
from .query import LanguageModel


def search(
    model: LanguageModel,
    tokens: np.ndarray,
    words: WordTable,
    scores: GapScores,
    fixed: np.ndarray,
    beta: float,
) -> Boundaries:
    """Whether a sentence starts at each word, and the probability of that given the boundaries
    before it. `scores` has each candidate's gain plus `beta` as the talk's only boundary."""
    free = fixed[scores.gaps] == FREE
    odds = np.where(fixed == FORCED, np.inf, -np.inf)
    odds[scores.gaps[free]] = scores.log_odds[free, 0]
    starts = odds > 0
    possible = (odds > -np.inf).nonzero()[0]
    close = np.diff(possible) < model.reach
    gaps = possible[np.append(close, False) | np.append(False, close)]
    if len(gaps):
        forced = fixed[gaps] == FORCED
        table = _gain_table(model, tokens, words, gaps) + beta
        starts[gaps] = False
        starts[_viterbi(gaps, forced, table)] = True
        known, gaps = starts.nonzero()[0], gaps[~forced]
        distances = np.minimum(gaps - known[known.searchsorted(gaps) - 1], model.reach)
        odds[gaps] = table[~forced, distances - 1]
    return Boundaries(starts, 1 / (1 + np.exp(-odds)))


def _gain_table(
    model: LanguageModel, tokens: np.ndarray, words: WordTable, gaps: np.ndarray
) -> np.ndarray:
    """Gains by the distance from the boundary before: 1, 2, and so on up to "out of reach"."""
    previous = gaps[:, None] - np.arange(1, model.reach + 1)
    wanted = np.isin(previous, gaps)
    wanted[:, -1] = True
    wanted &= previous >= words.first[gaps, None]
    table = np.zeros(previous.shape)
    table[wanted] = model.gains(tokens, gaps[wanted.nonzero()[0]], previous[wanted])
    return table


def _viterbi(gaps: np.ndarray, forced: np.ndarray, table: np.ndarray) -> list[int]:
    reach = table.shape[1]
    # The best path for each last boundary: its score, that boundary, and the path before it.
    paths: list[tuple[float, int, Any]] = [(0.0, -reach, None)]
    for gap, must, gains in zip(gaps.tolist(), forced.tolist(), table.tolist(), strict=True):
        while len(paths) > 1 and gap - paths[1][1] >= reach:
            paths[:2] = [max(paths[:2])]
        score, _, path = max(
            [(path[0] + gains[min(gap - path[1], reach) - 1], path[1], path) for path in paths]
        )
        paths = [*(() if must else paths), (score, gap, path)]
    chosen = []
    _, gap, rest = max(paths)
    while rest:
        chosen.append(gap)
        _, gap, rest = rest
    return chosen
