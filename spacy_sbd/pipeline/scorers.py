"""Precision, recall and F over character offsets, so that tokenization plays no part."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.extensions import CLAUSE, PUNCTUATION, read_values

Scorer = Callable[..., dict[str, Any]]


def boundary_offsets(doc: Doc) -> set[int]:
    """Where sentences start, leaving out the first."""
    flags = doc.to_array([IDX, SENT_START]).reshape(-1, 2)[1:]
    return set(flags[flags[:, 1] == 1, 0].astype(np.int64).tolist())


def score_boundaries(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`boundary_*` count boundaries, as the paper does. `sents_*`, which `spacy evaluate` prints,
    count sentences with both ends right."""
    boundaries, sentences = PRFScore(), PRFScore()
    for example in examples:
        sides = boundary_offsets(example.predicted), boundary_offsets(example.reference)
        boundaries.score_set(*sides)
        sentences.score_set(*(set(pairwise([0, *sorted(side), -1])) for side in sides))
    scores = {"boundary": boundaries.to_dict(), "sents": sentences.to_dict()}
    return {f"{name}_{key}": value for name in scores for key, value in scores[name].items()}


def score_clauses(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return _score_labels("clause", examples, lambda doc: read_values(doc, CLAUSE))


def score_punctuation(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    def marks_by_end(doc: Doc) -> dict[int, str]:
        ends = dict(doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).cumsum(axis=1).tolist())
        return {ends[start]: mark for start, mark in read_values(doc, PUNCTUATION).items()}

    return _score_labels("punctuation", examples, marks_by_end)


def _score_labels(
    name: str, examples: Iterable[Example], labels_of: Callable[[Doc], dict[int, str]]
) -> dict[str, Any]:
    scores: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        found, true = labels_of(example.predicted), labels_of(example.reference)
        for label in {*found.values(), *true.values()} if true else ():
            places = (
                {at for at, given in side.items() if given == label} for side in (found, true)
            )
            scores[label].score_set(*places)
    return {
        f"{name}_f": sum(scores.values(), PRFScore()).fscore if scores else None,
        f"{name}_per_type": {label: scores[label].to_dict() for label in sorted(scores)} or None,
    }


def make_boundary_scorer() -> Scorer:
    return score_boundaries


def make_clause_scorer() -> Scorer:
    return score_clauses


def make_punctuation_scorer() -> Scorer:
    return score_punctuation
