"""Writes a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

FilePath = str | os.PathLike[str]
STDIN = "-"


class Inputs:
    """Files that must not be written over, under whatever name or link."""

    def __init__(self, paths: Iterable[FilePath] = ()) -> None:
        self._identities = {_identity(0 if path == STDIN else path) for path in paths} - {None}

    def protect(self, path: FilePath) -> None:
        if _identity(path) in self._identities:
            raise InputError(f"{path}: is an input, and is not written over. Choose another name.")


@contextmanager
def atomic_file(path: FilePath, inputs: Inputs | Iterable[FilePath] = ()) -> Iterator[BinaryIO]:
    """A file that takes its name, in a folder made if need be, only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{path}: is a folder. Give the name of a file.")
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with target.open("wb") as file:
            yield file
        return
    (inputs if isinstance(inputs, Inputs) else Inputs(inputs)).protect(path)
    target = target.resolve()
    partial = target.with_name(f".sbd-{secrets.token_hex(8)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_atomically(
    path: FilePath, content: str | bytes, inputs: Inputs | Iterable[FilePath] = ()
) -> None:
    with atomic_file(path, inputs) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def _identity(file: FilePath | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
