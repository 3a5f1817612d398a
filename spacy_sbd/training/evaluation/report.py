"""Evaluations as figures, tables and a picture."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

import wasabi

from ...errors import InputError
from .results import Evaluation

# Nearly all gaps score below this, and are easy: they would hide poor calibration.
LOWEST_CONTESTED = 0.01
_CONTEXT = 20
_HEADINGS = {
    "talks": "talks",
    "boundaries": "boundaries",
    "precision": "P",
    "recall": "R",
    "f": "F",
    "word_error_rate": "WER",
    "character_error_rate": "CER",
    "calibration_error": "ECE",
    "calibration_error_all_gaps": "ECE all",
}

Figures = dict[str, Any]


def figures_of(name: str, evaluation: Evaluation) -> Figures:
    score = evaluation.boundaries
    return {
        "name": name,
        "talks": len(evaluation.talks),
        "boundaries": score.tp + score.fn,
        "correct": score.tp,
        "extra": score.fp,
        "missed": score.fn,
        "precision": score.precision,
        "recall": score.recall,
        "f": score.fscore,
        "word_error_rate": evaluation.word_error_rate,
        "character_error_rate": evaluation.character_error_rate,
        "calibration_error": evaluation.calibration_error(LOWEST_CONTESTED),
        "calibration_error_all_gaps": evaluation.calibration_error(),
    }


def errors_of(evaluation: Evaluation) -> Iterator[Figures]:
    for talk in evaluation.talks:
        for kind, offset, score in talk.mistakes:
            yield {
                "talk": talk.id,
                "kind": kind,
                "offset": offset,
                "score": score,
                "before": talk.text[max(offset - _CONTEXT, 0) : offset],
                "after": talk.text[offset : offset + _CONTEXT],
            }


def error_line(error: Figures) -> str:
    context = f"{error['before']}｜{error['after']}"
    return "\t".join([error["talk"], error["kind"], _cell(error["score"]), context])


def boundary_table(rows: Sequence[Figures]) -> str:
    """Columns that no row has a figure for are left out."""
    keys = [key for key in _HEADINGS if any(row[key] is not None for row in rows)]
    cells = [[*(row[key] for key in keys), row["name"]] for row in rows]
    return _table([*(_HEADINGS[key] for key in keys), "reference"], cells)


def punctuation_table(rows: Sequence[Figures]) -> str:
    cells = [
        [score["p"], score["r"], score["f"], f"{mark} {row['name']}"]
        for row in rows
        for mark, score in row["punctuation"].items()
    ]
    return _table(["P", "R", "F", "mark"], cells)


def _table(headings: list[str], rows: list[list[Any]]) -> str:
    """The last column holds the names, so that their width in a terminal does not matter."""
    cells = [list(map(_cell, row)) for row in rows]
    aligns: list[Any] = [*"r" * (len(headings) - 1), "l"]
    text = wasabi.table(cells, header=headings, aligns=aligns, spacing=2, max_col=200)
    return "\n".join(map(str.rstrip, text.strip("\n").split("\n")))


def _cell(value: Any) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def plot_format(path: Path) -> str:
    """Raises before the evaluation runs if its plot could not be made."""
    if find_spec("matplotlib") is None:
        raise InputError("A plot needs matplotlib: pip install 'spacy_sbd[plot]'.")
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    return path.suffix[1:].lower()


def plot_curves(evaluations: Sequence[tuple[str, Evaluation]], format: str) -> bytes:
    """Precision against recall, with a dot where the pipeline itself stands."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 5.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    lines, labels = [], []
    for number, (name, evaluation) in enumerate(evaluations, 1):
        _, precision, recall = evaluation.curve()
        if not len(recall):
            raise InputError("The pipeline gives no scores to plot. It needs sbd_svm or sbd_slm.")
        score = evaluation.boundaries
        lines += axes.plot(recall, precision)
        axes.plot(score.recall, score.precision, "o", color=lines[-1].get_color())
        # Matplotlib's own font has no Japanese, and it reads $ as the start of a formula.
        shown = name.replace("$", r"\$") if name.isascii() else f"row {number}"
        labels.append(f"{shown} (F {score.fscore:.3f})")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.01), ylim=(0, 1.01))
    axes.grid(alpha=0.3)
    axes.legend(lines, labels, loc="lower left")
    picture = BytesIO()
    figure.savefig(picture, format=format)
    return picture.getvalue()
