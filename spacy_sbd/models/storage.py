"""The file format of every model: a NumPy archive of plain arrays and one JSON header."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..errors import InputError

FORMAT_VERSION = 2

# Nested dictionaries of arrays and JSON values.
State = dict[str, Any]


def dump_state(state: State) -> bytes:
    """The bytes of a model file."""
    leaves = dict(_leaves(state, ""))
    arrays: State = {key: value for key, value in leaves.items() if isinstance(value, np.ndarray)}
    values = {key: value for key, value in leaves.items() if key not in arrays}
    header = json.dumps({"format_version": FORMAT_VERSION, "values": values})
    buffer = io.BytesIO()
    np.savez_compressed(buffer, header=np.frombuffer(header.encode(), np.uint8), **arrays)
    return buffer.getvalue()


def parse_state(data: bytes, source: str) -> State:
    """The state in a model file. `source` names it in errors."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            leaves: dict[str, Any] = dict(archive)
        header = json.loads(leaves.pop("header").tobytes())
        version = int(header["format_version"])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise InputError(f"{source}: the model is truncated or damaged; copy it again.") from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"{source}: the model has format version {version}, and this spacy_sbd reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy_sbd."
        )
    state: State = {}
    for key, value in (header["values"] | leaves).items():
        *parents, name = key.split(".")
        node = state
        for parent in parents:
            node = node.setdefault(parent, {})
        node[name] = value
    return state


def _leaves(state: State, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in state.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
