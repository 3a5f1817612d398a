"""Bounded reads, decoding, finding files, and writes that are whole or not made at all."""

import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from .errors import InputError

LARGEST_FILE = 512 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "iso2022_jp_ext"]
_LEGACY = ("cp932", "euc_jp")
_TOO_FEW_BYTES = 8  # to tell those two apart
# A line or two of broken bytes may well be valid CP932, so there the library's measure of mess
# counts too. It would refuse longer files for their punctuation.
_SHORT, _MOST_MESS = 100, 0.35


def read_file(path: str | PathLike[str]) -> bytes:
    try:
        check_size(Path(path).stat().st_size, str(path))
        with Path(path).open("rb") as file:
            # A pipe or a device has no size to ask for.
            data = file.read() if Path(path).is_file() else file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from error
    check_size(len(data), str(path))
    return data


def files_in(folder: Path, suffixes: Collection[str], skipped: Path | None = None) -> list[Path]:
    """Those with one of the suffixes, at any depth, but not hidden or in the `skipped` folder."""
    found = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in suffixes
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and skipped not in file.parents
    ]
    if not found:
        raise InputError(f"{folder}: the folder has no {', '.join(sorted(suffixes))} file.")
    return found


def check_size(size: int, source: str) -> None:
    if size > LARGEST_FILE:
        raise InputError(
            f"{source}: larger than the limit of {LARGEST_FILE >> 20} MB. Split it into parts."
        )


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """The text, with `\\n` for every line ending and no byte order mark.

    Without an `encoding`, it may be UTF-8, UTF-16, CP932, EUC-JP or ISO-2022-JP.
    """
    check_size(len(data), source)
    try:
        text = data.decode(encoding) if encoding else _decode_japanese(data, source)
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Give one such as cp932.") from None
    except UnicodeError as error:
        raise InputError(f"{source}: {error}. Check --encoding.") from None
    if not encoding and ("\0" in text or "\x1b$" in text):
        raise InputError(
            f"{source}: is not text, has broken bytes, or is UTF-16 with no byte order mark. "
            "Save it as UTF-8, or give --encoding."
        )
    text = text.removeprefix("\ufeff")
    return re.sub("\r\r?\n|\r", "\n", text) if "\r" in text else text


def _decode_japanese(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    # The library's own choice misreads short UTF-8, so it lists every encoding that fits.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    limit = _MOST_MESS if len(data) < _SHORT else inf
    texts = {m.encoding: str(m) for m in found if m.encoding not in _LEGACY or m.chaos < limit}
    if texts.keys() == {*_LEGACY} and len(data) <= _TOO_FEW_BYTES:
        raise InputError(f"{source}: may be CP932 or EUC-JP. Say which with --encoding.")
    # A wrong encoding takes characters apart, and so gives a longer text. Broken UTF-8 counts too.
    text = min((texts[name] for name in _ENCODINGS if name in texts), key=len, default=None)
    if text is None or len(data.decode(errors="replace")) < len(text):
        raise InputError(
            f"{source}: has broken bytes, is too short to tell, or is not UTF-8, CP932, EUC-JP, "
            "ISO-2022-JP or UTF-16 with a byte order mark. Save it as UTF-8, or give --encoding."
        )
    return text


def read_text(path: str | PathLike[str]) -> str:
    return decode(read_file(path), str(path))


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
    if target.is_file():
        (inputs if isinstance(inputs, Inputs) else Inputs(inputs)).protect(path)
    # A pipe or a device cannot be replaced, nor can the file that `/dev/stdout` stands for.
    if target.exists() and ((redirected := is_standard_output(path)) or not target.is_file()):
        with os.fdopen(os.dup(1), "wb") if redirected else target.open("wb") as file:
            yield file
        return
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


def is_standard_output(path: FilePath) -> bool:
    """Whether the shell has sent standard output to this file."""
    return _identity(path) == _identity(1)


def _identity(file: FilePath | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def json_lines(records: Iterable[Any]) -> str:
    """A line of JSON for each dict or dataclass."""
    import orjson

    return "".join([f"{orjson.dumps(record).decode()}\n" for record in records])
