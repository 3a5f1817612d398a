"""Gives an untimed talk the pauses, segment edges, spaces and line breaks of real transcripts.

No large open corpus has both pauses and sentence boundaries. The figures below were measured on
the public clause-unit times of 38 CSJ talks, down to the pauses per character;
the rest are assumed.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...japanese.roles import Role
from ...transcript.transcript import Break, TimeResolution, Transcript
from ..references.labelled_text import LabelledText
from .base import Augmenter

BOUNDARIES_WITH_PAUSE = 0.89
BOUNDARY_PAUSE = (0.66, 0.63)  # the median in seconds and the spread of a log-normal length
INNER_PAUSES_PER_CHARACTER = 2.3 / 37
_INNER_PAUSE = (0.38, 0.55)
_HURRIED = 0.3  # the share of talks, fast or edited, that have far fewer pauses of either kind
_HESITATIONS = 0.07  # the share of pauses inside a sentence in which a speaker is stuck
SECONDS_PER_CHARACTER = 0.15
_PREDICATES = (Role.BASIC_FORM, Role.POLITE, Role.PAST, Role.NEGATIVE, Role.FINAL_PARTICLE)


def draw_pauses(talk: LabelledText, rng: np.random.Generator) -> np.ndarray:
    """Seconds of silence at each offset, for one speaker."""
    labels = talk.labels
    starts, commas = labels["start"] > 0, labels["mark"] > 0
    # Speakers pause most, and longest, just where a sentence might have ended.
    junctures = commas & ((labels["clause"] > 0) | np.isin(labels["after"], _PREDICATES))
    pull = 0.03 * (labels["after"] > 0) + 0.5 * labels["phrase"] + 2.0 * commas + 3.0 * junctures
    pull[starts] = 0
    wanted = INNER_PAUSES_PER_CHARACTER * len(talk.text) * rng.uniform(0.5, 1.4)
    chances = np.minimum(pull * wanted / max(pull.sum(), 1), 0.8)
    chances[starts] = BOUNDARIES_WITH_PAUSE + rng.uniform(-0.12, 0.1)
    if rng.random() < _HURRIED:
        chances *= rng.uniform(0.3, 0.8)
    medians, spreads = np.where(starts[:, None], BOUNDARY_PAUSE, _INNER_PAUSE).T
    medians = medians * np.where(junctures & ~starts, 1.15, 1) * rng.lognormal(0, 0.3)
    medians[~starts & (rng.random(len(labels)) < _HESITATIONS)] *= 3
    lengths = medians * np.exp(spreads * rng.standard_normal(len(labels)))
    return lengths * (rng.random(len(labels)) < chances)


@dataclass
class SimulatedPauses(Augmenter):
    """Each talk gets one of four kinds of evidence: word times, phrase times, a recogniser's
    segments, or untimed layout."""

    share: float = 0.35

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        pauses = draw_pauses(talk, rng)
        kind = (_word_times, _phrases, _segments, _layout)[rng.choice(4, p=[0.4, 0.2, 0.22, 0.18])]
        timing, pauses, breaks = kind(talk, pauses, rng)
        if kind is not _phrases and rng.random() < 0.5:
            _misplace(talk, pauses, breaks, rng)
        return replace(talk, transcript=_transcript(talk.text, timing, pauses, breaks))


_Simulated = tuple[TimeResolution, np.ndarray, np.ndarray]  # pauses and `Break` flags by offset


def _word_times(talk: LabelledText, pauses: np.ndarray, rng: np.random.Generator) -> _Simulated:
    noise = rng.random()
    heard = pauses * (rng.random(len(pauses)) > 0.25 * noise) * rng.uniform(0.7, 1.15, len(pauses))
    imagined = (talk.labels["after"] > 0) & (rng.random(len(pauses)) < 0.06 * noise)
    heard = np.maximum(heard, imagined * (0.1 + rng.exponential(0.15, len(pauses))))
    edges = _segments(talk, pauses, rng)[2] if rng.random() < 0.7 else np.zeros(len(pauses), int)
    return "words", heard, edges


def _phrases(talk: LabelledText, pauses: np.ndarray, rng: np.random.Generator) -> _Simulated:
    """A person has cut at pauses, and at most clause ends even where there was none."""
    labels, luck = talk.labels, rng.random(len(pauses))
    edges = (pauses > 0) & (luck < rng.uniform(0.3, 1)) | (labels["mark"] > 0) & (luck < 0.2)
    edges |= (labels["start"] > 0) & (luck < rng.uniform(0.85, 1.1))
    shown = np.maximum(pauses - rng.choice([0, rng.uniform(0, 0.5)]), 0)
    return "segments", np.where(edges, shown, np.nan), edges * Break.SEGMENT


def _segments(talk: LabelledText, pauses: np.ndarray, rng: np.random.Generator) -> _Simulated:
    """A recogniser cuts by length as much as by sense, and often hides the gap."""
    labels, luck = talk.labels, rng.random(len(pauses))
    edges = (labels["start"] > 0) & (luck < rng.uniform(0.1, 0.9))
    edges |= (pauses > 0) & (luck < rng.uniform(0.05, 0.4))
    edges |= (labels["phrase"] > 0) & (luck < rng.uniform(0, 0.1))
    edges |= (labels["after"] > 0) & (luck < 0.03 * rng.random() ** 2)
    shown = pauses * (rng.random(len(pauses)) < rng.choice([0, rng.random(), 1]))
    breaks = np.where(edges, Break.SEGMENT, _spaces(talk, pauses, rng) * (rng.random() < 0.6))
    return "segments", np.where(edges, shown, np.nan), breaks


def _layout(talk: LabelledText, pauses: np.ndarray, rng: np.random.Generator) -> _Simulated:
    """Spaces, or lines that are sentences, utterances, or just as wide as a page."""
    style = rng.integers(4)
    if style == 0:
        breaks = _spaces(talk, pauses, rng)
    elif style == 1:
        lines = (talk.labels["start"] > 0) & (rng.random(len(pauses)) < rng.uniform(0.3, 1.3))
        breaks = lines * Break.LINE
    elif style == 2:
        breaks = (_segments(talk, pauses, rng)[2] == Break.SEGMENT) * Break.LINE
    else:
        breaks = (np.arange(len(pauses)) % rng.integers(12, 60) == 0) * Break.LINE
    return "none", np.full(len(pauses), np.nan), breaks


def _spaces(talk: LabelledText, pauses: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    labels, luck, habit = talk.labels, rng.random(len(pauses)), rng.random()
    spaces = (labels["start"] > 0) & (luck < habit) | (pauses > 0) & (luck < habit * rng.random())
    spaces |= (labels["after"] > Role.NONE) & (luck < 0.1 * rng.random() ** 2)
    return spaces * Break.SPACE


def _misplace(
    talk: LabelledText, pauses: np.ndarray, breaks: np.ndarray, rng: np.random.Generator
) -> None:
    """Move some or all of the evidence elsewhere, so that the model learns when to ignore it."""
    labels = talk.labels
    moved = np.flatnonzero(((pauses > 0) | (breaks > 0)) & (rng.random(len(labels)) < rng.random()))
    pull = 0.3 * (labels["after"] > 0) + labels["phrase"] + 2.0 * (labels["mark"] > 0)
    pull[moved] = 0
    if 0 < len(moved) < np.count_nonzero(pull):
        targets = rng.choice(len(pull), len(moved), replace=False, p=pull / pull.sum())
        for evidence in (pauses, breaks):
            evidence[moved], evidence[targets] = evidence[targets], evidence[moved]


def _transcript(
    text: str, timing: TimeResolution, pauses: np.ndarray, breaks: np.ndarray
) -> Transcript:
    evident = (pauses[:-1] > 0) | (breaks[:-1] > 0)
    evident[0] = True
    offsets = np.append(evident.nonzero()[0], len(text))
    pauses, breaks = pauses[offsets[:-1]], breaks[offsets[:-1]]
    pauses[0] = np.nan
    clock = offsets * SECONDS_PER_CHARACTER * (np.nan if timing == "none" else 1)
    silence = np.nan_to_num(pauses).cumsum()
    starts, ends = clock[:-1] + silence, clock[1:] + silence
    texts = [text[start:end] for start, end in pairwise(offsets.tolist())]
    return Transcript.from_pieces(texts, starts, ends, pauses=pauses, breaks=breaks, timing=timing)
