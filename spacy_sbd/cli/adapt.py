"""`spacy-sbd adapt`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option, echo

from ..errors import InputError


def adapt(
    corpus: Annotated[
        list[Path],
        Argument(
            metavar="CORPUS...",
            help="Your sentences in order: corrected JSONL, anything punctuated, or folders.",
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", help="A new folder for the model; see split --model.")
    ],
    model: Annotated[
        str | None, Option(metavar="PATH", help="A model to go on from, such as an adapted one.")
    ] = None,
) -> None:
    """Teach the model your own kind of speech, from a few hundred sentences."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output}: exists already. Remove it, or name a new folder.")
    from ..pipeline.loading import load
    from ..training import adaptation

    nlp = load(model)
    trial = adaptation.adapt(nlp, corpus)
    echo(
        f"F on held-out parts of {trial.boundaries:,} boundaries: "
        f"{trial.before:.3f} before, {trial.after:.3f} after."
    )
    if trial.model is None:
        raise InputError(
            "That shows no gain beyond chance, so no model was written. Keep the one that you "
            "have, or try again with more sentences."
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".sbd-", dir=output.parent) as partial:
        nlp.to_disk(Path(partial) / "model")
        if output.exists():
            output.rmdir()
        (Path(partial) / "model").rename(output)
    echo(f"Use it with: spacy-sbd split FILE --model {output}", err=True)
