"""`spacy-sbd config`."""

from typing import Annotated

import typer


def config(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME", help="svm, network, svm_paper, slm, combined, punctuation or adapt."
        ),
    ],
) -> None:
    """Print a training config, to save and give to `python -m spacy train`."""
    from ..training.configs import config_path

    print(config_path(name).read_text(encoding="utf-8"), end="")
