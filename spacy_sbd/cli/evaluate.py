"""`spacy-sbd evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..errors import InputError
from ..files import write_atomically


def evaluate(
    references: Annotated[
        list[Path],
        Argument(
            metavar="REFERENCE...",
            help="Corpus files, any file that `convert` takes, or folders of them.",
        ),
    ],
    recognised: Annotated[
        Path | None,
        Option(help="Recogniser output to score: a file, or a folder of ID.* files."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="PATH", help="A Japanese pipeline, such as ja_ginza.")
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="0..1", help="The score from which a gap is a boundary.")
    ] = None,
    text_only: Annotated[
        bool, Option("--text-only", help="Hide times, speakers and a recogniser's marks.")
    ] = False,
    errors: Annotated[
        bool, Option("--errors", help="List extra and missed boundaries in context.")
    ] = False,
    plot: Annotated[
        Path | None, Option(help="Draw precision against recall in a .png, .svg or .pdf.")
    ] = None,
    punctuation: Annotated[
        bool, Option("--punctuation", help="Also score each mark of sbd_punctuation.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not tables.")] = False,
) -> None:
    """Score sentence boundaries against a reference: precision, recall and F."""
    if punctuation and recognised:
        raise InputError("--punctuation scores the reference's own text. Drop --recognised.")
    from ..training.evaluation import report
    from ..training.evaluation.file_sets import (
        evaluate_references,
        load_pipeline,
        read_sets,
        score_marks,
    )
    from ..training.evaluation.results import Evaluation

    plot_format = plot and report.plot_format(plot)
    sets = read_sets(references, text_only=text_only)
    nlp = load_pipeline(model, threshold)
    found = evaluate_references(nlp, sets, recognised, evidence=not text_only)
    total = sum(found.values(), Evaluation())
    rows = [report.figures_of(str(path), evaluation) for path, evaluation in found.items()]
    if punctuation:
        for row, path in zip(rows, sets, strict=True):
            row["punctuation"] = score_marks(nlp, path, sets[path])
    if plot and plot_format:
        curves = [(path.name, evaluation) for path, evaluation in found.items()]
        write_atomically(plot, report.plot_curves(curves, plot_format), sets)

    summary = report.figures_of("total", total)
    listed = list(report.errors_of(total)) if errors else []
    if as_json:
        result = {"references": rows, "total": summary, **({"errors": listed} if errors else {})}
        echo(json.dumps(result, ensure_ascii=False, indent=2))
        return
    blocks = [
        "\n".join(map(report.error_line, listed)),
        report.boundary_table([*rows, summary] if len(rows) > 1 else rows),
        report.punctuation_table(rows) if punctuation else "",
    ]
    echo("\n\n".join(filter(None, blocks)))
