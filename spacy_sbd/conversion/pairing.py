"""Finds the recogniser's output that belongs to each reference talk."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from ..errors import InputError
from ..transcript.reading import read, read_all
from ..transcript.transcript import Transcript

_PREFERRED = ".whisper.json"


def find_recognised(
    ids: Sequence[str], path: Path, references: Collection[Path]
) -> dict[str, Transcript]:
    """A folder's files pair by name, as `ID.whisper.json` or `ID.srt`, and a file's recordings by
    their ids. One talk and one recording pair whatever they are called."""
    if len(set(ids)) < len(ids):
        twice = next(own for own in ids if ids.count(own) > 1)
        raise InputError(f"Two reference talks have the id {twice!r}. Give each its own.")
    if path.is_dir():
        files = _files_by_id(path, set(ids), {reference.resolve() for reference in references})
        return {own: read(_file_of(own, files, path)) for own in ids}
    transcripts = read_all(path)
    if len(ids) == len(transcripts) == 1:
        return {ids[0]: transcripts[0]}
    recordings = {own.recording: own for own in transcripts}
    for own in ids:
        if own not in recordings:
            raise InputError(
                f"{path}: has no recording {own!r}. For several reference talks give a folder "
                f"with a file for each, such as {own}{_PREFERRED}."
            )
    return {own: recordings[own] for own in ids}


def _files_by_id(folder: Path, ids: set[str], references: set[Path]) -> dict[str, list[Path]]:
    """Each file under every start of its path that a dot follows, down to the longest id."""
    files = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.resolve() not in references:
            parts = file.relative_to(folder).as_posix().split(".")
            for count in range(len(parts) - 1, 0, -1):
                files[name := ".".join(parts[:count])].append(file)
                if name in ids:
                    break
    return files


def _file_of(name: str, files: dict[str, list[Path]], folder: Path) -> Path:
    # The reference talk.spoken.json has the id talk.spoken.
    found = files.get(name) or files.get(name.rpartition(".")[0] or name, [])
    found = [file for file in found if file.name.lower().endswith(_PREFERRED)] or found
    if not found:
        raise InputError(f"{folder}: has no file for the talk {name!r}. Add {name}{_PREFERRED}.")
    if len(found) > 1:
        names = " and ".join(file.name for file in found[:2])
        raise InputError(f"{folder}: both {names} could be the talk {name!r}. Keep one there.")
    return found[0]
