"""A page for checking the boundaries by eye. It has no scripts and fetches nothing."""

from bisect import bisect_right
from collections import defaultdict
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template

import numpy as np

from ..doc.extensions import CLAUSE, PAUSE, SCORE, read_values
from ..models.gap_evidence import MIN_SILENCE
from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence
from .text import clock

# Between these probabilities a gap is doubtful, whichever way it was decided.
_DOUBTFUL = (0.2, 0.7)
_TIMING = {
    "words": "Word times: pauses are known at every gap.",
    "segments": "Segment times: pauses are known at segment edges only, and other times (~) are "
    "estimated.",
    "none": "No times: split without pauses.",
}


def write_html(talks: list[SplitResult]) -> str:
    page = Template(files(__package__).joinpath("review.html").read_text("utf-8"))
    title = next((talk.transcript.source for talk in talks), None) or "Sentences"
    return page.substitute(title=escape(title), talks="\n".join(map(_section, talks)))


def _section(talk: SplitResult) -> str:
    marks = _marks(talk)
    places = sorted(marks)
    starts, ends = (talk.edited.place(at).tolist() for at in talk.tokens[:2])
    pauses, clauses = read_values(talk.doc, PAUSE), read_values(talk.doc, CLAUSE)
    rows: list[str] = []
    doubts, previous = 0, None
    for sentence, span in zip(talk.sentences, talk.spans, strict=True):
        body = escape(sentence.text)
        if span:
            start, end = starts[span[0]], ends[span[-1]]
            inside = places[bisect_right(places, start) : bisect_right(places, end - 1)]
            edges = pairwise([start, *inside, end])
            parts = [escape(talk.edited.text[first:last]) for first, last in edges]
            body = _pause(pauses.get(int(talk.tokens.starts[span[0]]), 0.0)) + parts[0]
            body += "".join(marks[at] + part for at, part in zip(inside, parts[1:], strict=True))
            if span.stop < len(talk.doc):
                body += _clause(clauses.get(int(talk.tokens.starts[span.stop])))
        if sentence.score < _DOUBTFUL[1]:
            body += _mark("doubt cut", f"cut {sentence.score:.0%}", "cut, but doubtful")
        doubts += body.count('class="doubt')
        rows.append(_row(len(rows) + 1, sentence, sentence.speaker != previous, body))
        previous = sentence.speaker
    counts = f"Sentences: {len(rows):,}. Doubtful places: {doubts:,}."
    return (
        f"<section><h2>{escape(talk.name or 'Sentences')}</h2>\n"
        f"<p>{counts} {_TIMING[talk.transcript.timing]}</p>\n"
        f'<table lang="ja">\n{"".join(rows)}</table></section>'
    )


def _row(number: int, sentence: Sentence, new_turn: bool, body: str) -> str:
    time = ""
    if sentence.start is not None:
        time = "~" * sentence.start_estimated + clock(sentence.start)[:-2].removeprefix("00:")
    speaker = escape(sentence.speaker or "") if new_turn else ""
    return f"<tr><th>{number}<th>{time}<th class=speaker>{speaker}<td>{body}\n"


def _marks(talk: SplitResult) -> dict[int, str]:
    """What to show at each place of the written text."""
    found = [(offset, _clause(level)) for offset, level in read_values(talk.doc, CLAUSE).items()]
    found += [(offset, _pause(seconds)) for offset, seconds in read_values(talk.doc, PAUSE).items()]
    found += [
        (offset, _mark("doubt", f"{score:.0%}", "not cut, but doubtful"))
        for offset, score in read_values(talk.doc, SCORE).items()
        if score >= _DOUBTFUL[0]
    ]
    places = talk.edited.place(np.array([offset for offset, _ in found], np.intp))
    marks: dict[int, str] = defaultdict(str)
    for place, (_, mark) in zip(places.tolist(), found, strict=True):
        marks[place] += mark
    return marks


def _clause(level: str | None) -> str:
    return _mark(f"clause {level}", "", f"{level} clause boundary") if level else ""


def _pause(seconds: float) -> str:
    return _mark("pause", f"{seconds:.1f}s", "pause") if seconds >= MIN_SILENCE else ""


def _mark(classes: str, label: str, title: str) -> str:
    """The style sheet draws the label, so that copied text has none of it."""
    return f'<i class="{classes}" data-label="{label}" title="{title}"></i>'
