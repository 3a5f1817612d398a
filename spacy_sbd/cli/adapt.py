"""`spacy-sbd adapt`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ..errors import InputError


def adapt(
    corpus: Annotated[
        Path,
        typer.Argument(
            metavar="CORPUS",
            help="Your punctuated sentences in order: a text, .jsonl or .spacy file, or a folder.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder for the model; see split --model.")
    ],
) -> None:
    """Teach the bundled model your own kind of speech, from a few hundred sentences."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output}: exists already. Remove it, or name a new folder.")
    from ..training.configs import adapted_pipeline

    nlp = adapted_pipeline(corpus)
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".sbd-", dir=output.parent) as partial:
        nlp.to_disk(Path(partial) / "model")
        if output.exists():
            output.rmdir()
        (Path(partial) / "model").rename(output)
    typer.echo(f"Use it with: spacy-sbd split FILE --model {output}", err=True)
