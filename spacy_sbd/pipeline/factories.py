"""The component factories. spaCy imports this module for every pipeline, so it stays light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

_SCORE_WEIGHTS: dict[str, Any] = {"boundary_p": 0.0, "boundary_r": 0.0, "boundary_f": 1.0}


@Language.factory(
    "sbd_pauses",
    assigns=[
        "token._.sbd_start",
        "token._.sbd_end",
        "token._.sbd_speaker",
        "token._.sbd_pause",
        "token._.sbd_normalized_pause",
    ],
)
def make_pauses(nlp: Language, name: str) -> Any:
    from .pauses import PauseSetter

    return PauseSetter(name)


@Language.factory(
    "sbd_clauses",
    assigns=["token._.sbd_clause"],
    default_config={"weights": "bundled", "scorer": {"@scorers": "spacy_sbd.clause_scorer.v1"}},
    default_score_weights={"clause_f": 0.0, "clause_per_type": None},
)
def make_clauses(nlp: Language, name: str, weights: str | None, scorer: Callable | None) -> Any:
    from .clauses import ClauseTagger

    return ClauseTagger(name, weights=weights, scorer=scorer)


@Language.factory(
    "sbd_svm",
    assigns=["token.is_sent_start", "doc.sents", "token._.sbd_score"],
    requires=["token._.sbd_clause"],
    default_config={
        "weights": "bundled",
        "threshold": None,
        "strong_clauses": False,
        "overwrite": False,
        "marks": "judge",
        "scorer": {"@scorers": "spacy_sbd.boundary_scorer.v1"},
    },
    default_score_weights=_SCORE_WEIGHTS,
)
def make_svm(
    nlp: Language,
    name: str,
    weights: str | None,
    threshold: float | None,
    strong_clauses: bool,
    overwrite: bool,
    marks: str,
    scorer: Callable | None,
) -> Any:
    from .svm import SvmDetector

    return SvmDetector(name, weights, threshold, strong_clauses, overwrite, scorer, marks)


@Language.factory(
    "sbd_slm",
    assigns=["token.is_sent_start", "doc.sents", "token._.sbd_score", "token._.sbd_slm_gain"],
    default_config={
        "weights": "bundled",
        "pause_rule": "conditional",
        "beta": None,
        "boundaries": True,
        "overwrite": False,
        "marks": "judge",
        "scorer": {"@scorers": "spacy_sbd.boundary_scorer.v1"},
    },
    default_score_weights=_SCORE_WEIGHTS,
)
def make_slm(
    nlp: Language,
    name: str,
    weights: str | None,
    pause_rule: str,
    beta: float | None,
    boundaries: bool,
    overwrite: bool,
    marks: str,
    scorer: Callable | None,
) -> Any:
    from .slm import SlmDetector

    return SlmDetector(name, weights, pause_rule, beta, boundaries, overwrite, scorer, marks)


@Language.factory(
    "sbd_punctuation",
    assigns=["token._.sbd_punctuation", "token._.sbd_overruled"],
    requires=["token.is_sent_start"],
    default_config={
        "weights": "bundled",
        "scorer": {"@scorers": "spacy_sbd.punctuation_scorer.v1"},
    },
    default_score_weights={"punctuation_f": 1.0, "punctuation_per_type": None},
)
def make_punctuation(nlp: Language, name: str, weights: str | None, scorer: Callable | None) -> Any:
    from .punctuation import Punctuator

    return Punctuator(name, weights=weights, scorer=scorer)
