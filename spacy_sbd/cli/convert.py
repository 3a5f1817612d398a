"""`spacy-sbd convert`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..files import Inputs, write_atomically


def convert(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="CSJ XML, punctuated text, punctuated transcripts, CoNLL-U, or folders of them.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The corpus to write: NAME.jsonl or NAME.spacy.")
    ],
) -> None:
    """Make a training corpus from files that show where their sentences end."""
    if output.suffix.lower() not in (".jsonl", ".spacy"):
        raise InputError(f"{output}: the corpus's name must end in .jsonl or .spacy.")
    from ..training.references.dispatch import find_files, read_files
    from ..training.references.examples import to_docbin, to_jsonl

    files = find_files(inputs)
    Inputs(files).protect(output)
    for file in files:
        if file.suffix.lower() == ".spacy":
            raise InputError(f"{file}: a .spacy file is a corpus already. Train on it as it is.")
    talks = [talk for talk in read_files(files) if talk.sentences]
    counts = [len(talk.sentences) for talk in talks]
    if max(counts, default=0) < 2:
        raise InputError(
            f"{', '.join(map(str, inputs[:3]))}: no talk of two or more sentences was found. "
            "Sentences end at 。？！, at line ends, or with the CSJ's clause units."
        )
    to_bytes = to_docbin if output.suffix.lower() == ".spacy" else to_jsonl
    write_atomically(output, to_bytes(talks))
    typer.echo(f"{output}: {len(talks):,} talks, {sum(counts):,} sentences", err=True)
