"""Copies trained weights into the package: `python -m scripts.bundle PIPELINE COMPONENT...`."""

import shutil
from pathlib import Path

import typer

from spacy_sbd.pipeline.component import MODEL_FILE, PRETRAINED


def main(pipeline: Path, components: list[str]) -> None:
    for name in components:
        target = shutil.copyfile(pipeline / name / MODEL_FILE, PRETRAINED / f"{name}.npz")
        print(f"{name}: {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    typer.run(main)
