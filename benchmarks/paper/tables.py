"""The paper's Tables 3 and 4 as Markdown, with its own figures in the first rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.paper.conditions import Condition

# By column and then condition: recall, precision, f, boundaries and word_error_rate.
Results = dict[str, dict[str, dict[str, Any]]]

PAUSE_RULES = {"always": "Pause required", "never": "Not required", "conditional": "Conditional"}
FEATURE_SETS = {
    "none": "Word, pause, clause",
    "form": "+ conjugation form",
    "type_and_form": "+ type and form",
}
LINEAR, COMBINED = "Linear SVM", "Linear SVM + SLM"

# Recall, precision and F on manual and on automatic transcripts (Akita et al. 2006).
_PUBLISHED = {
    PAUSE_RULES["always"]: ((0.749, 0.878, 0.809), (0.660, 0.763, 0.708)),
    PAUSE_RULES["never"]: ((0.794, 0.804, 0.799), (0.676, 0.719, 0.697)),
    PAUSE_RULES["conditional"]: ((0.792, 0.846, 0.818), (0.702, 0.716, 0.709)),
    FEATURE_SETS["none"]: ((0.830, 0.879, 0.854), (0.739, 0.817, 0.776)),
    FEATURE_SETS["form"]: ((0.830, 0.879, 0.854), (0.725, 0.819, 0.766)),
    FEATURE_SETS["type_and_form"]: ((0.829, 0.878, 0.853), (0.725, 0.799, 0.760)),
}
_PUBLISHED_ERROR_RATE = 0.302


def tables(results: Results, conditions: Sequence[Condition]) -> Iterator[str]:
    groups = {
        "Table 3: the language model, by pause rule": list(PAUSE_RULES.values()),
        "Table 4: the cubic SVM, by feature set": list(FEATURE_SETS.values()),
        "The linear SVM and the combination": [LINEAR, COMBINED],
    }
    for title, columns in groups.items():
        if all(column in results for column in columns):
            yield f"### {title}\n\n{_scores(results, columns)}"
    if any(condition.manual for condition in conditions):
        shown = (PAUSE_RULES["conditional"], FEATURE_SETS["none"], LINEAR, COMBINED)
        columns = [column for column in shown if column in results]
        yield f"### The share of F lost to recognition\n\n{_losses(results, columns, conditions)}"


def _scores(results: Results, columns: list[str]) -> str:
    rows = []
    if columns[0] in _PUBLISHED:
        for side, name in enumerate(("Manual", "Automatic")):
            cells = [_cell(*_PUBLISHED[column][side]) for column in columns]
            rows.append([f"*{name}, the paper*", "", *cells])
    for name, first in results[columns[0]].items():
        found = [results[column][name] for column in columns]
        cells = [_cell(own["recall"], own["precision"], own["f"]) for own in found]
        rows.append([name, f"{first['boundaries']:,}", *cells])
    return _markdown(["Recall / precision / F", "Boundaries", *columns], rows)


def _losses(results: Results, columns: list[str], conditions: Sequence[Condition]) -> str:
    published = [
        _loss(*(side[2] for side in _PUBLISHED[column])) if column in _PUBLISHED else ""
        for column in columns
    ]
    rows = [["*The paper*", f"{_PUBLISHED_ERROR_RATE:.1%}", *published]]
    for condition in conditions:
        if condition.manual:
            pairs = [(results[c][condition.manual], results[c][condition.name]) for c in columns]
            losses = [_loss(manual["f"], automatic["f"]) for manual, automatic in pairs]
            rows.append([condition.name, f"{pairs[0][1]['word_error_rate']:.1%}", *losses])
    names = {PAUSE_RULES["conditional"]: "SLM", FEATURE_SETS["none"]: "Cubic SVM"}
    return _markdown(["Transcript", "Word errors", *(names.get(c, c) for c in columns)], rows)


def _cell(recall: float, precision: float, f: float) -> str:
    return f"{recall * 100:.1f} / {precision * 100:.1f} / **{f:.3f}**"


def _loss(manual: float, automatic: float) -> str:
    return f"{1 - automatic / manual:.1%}" if manual else ""


def _markdown(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
