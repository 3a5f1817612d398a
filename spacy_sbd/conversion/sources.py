"""Reads any file that shows where its sentences end, choosing the reader from the content."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..training.scripts import Script, read_scripts, script_from_record
from ..transcript.files import decode, files_in, read_file
from ..transcript.formats import TEXT_FORMATS
from ..transcript.offline import has_split_characters
from ..transcript.reading import read_bytes
from ..transcript.records import looks_like_json
from .csj import NoClauseUnitsError, is_csj, read_csj
from .records import Record
from .transcripts import read_plain, record_of
from .treebanks import is_conllu, read_conllu

_SUFFIXES = {".xml", ".conllu", ".txt", ".json", ".jsonl", ".spacy"}.union(
    *(kind.suffixes for kind in TEXT_FORMATS.values())
)


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Folders are searched recursively. Of a folder that holds CSJ talks only those are taken."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        found = files_in(path, _SUFFIXES)
        files += [file for file in found if _is_csj_file(file)] or found
    return list(dict.fromkeys(files))


def _is_csj_file(path: Path) -> bool:
    # The tag is ASCII in every encoding, once the zero bytes of UTF-16 are gone.
    return path.suffix.lower() == ".xml" and b"<Talk" in read_file(path)[:8000].replace(b"\0", b"")


def read_talks(files: Iterable[Path]) -> Iterator[Record]:
    """The records of several files. CSJ talks without clause units are named on standard error."""
    for file in tqdm(files, "converting", unit=" files", disable=None, leave=False, delay=1):
        try:
            yield from read_records(file)
        except NoClauseUnitsError as error:
            tqdm.write(f"{error} Left out.", sys.stderr)


def read_references(path: Path) -> list[Script]:
    if path.suffix.lower() == ".spacy":
        return list(read_scripts(path))
    return [script_from_record(record, path.stem) for record in read_records(path)]


def read_records(path: Path) -> list[Record]:
    """The talks of a CSJ, CoNLL-U, corpus or text file, or of a punctuated transcript."""
    if path.suffix.lower() == ".spacy":
        raise InputError(f"{path}: a .spacy file is a corpus already. Train on it as it is.")
    data = read_file(path)
    text = data.decode(errors="replace") if has_split_characters(data) else decode(data, str(path))
    if _is_corpus(text):
        lines = filter(str.strip, text.split("\n"))
        checked = zip(read_scripts(path), lines, strict=True)
        records = [{"id": script.id, **json.loads(line)} for script, line in checked]
        try:
            json.dumps(records, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            half = error.object[error.start]
            raise InputError(f"{path}: has half of a character, {half!a}. Remove it.") from None
        return records
    csj, treebank = is_csj(text), path.suffix.lower() == ".conllu" or is_conllu(text)
    transcripts = [] if csj or treebank else read_bytes(data, source=str(path))
    try:
        if csj or treebank:
            return (read_csj if csj else read_conllu)(text, path.stem)
        if all(own.timing == "none" for own in transcripts) and _is_plain(text):
            return read_plain(text, path.stem)
        return [record_of(own, own.recording or path.stem) for own in transcripts]
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error


def _is_corpus(text: str) -> bool:
    try:
        first = json.loads(text.lstrip().partition("\n")[0])
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and "sentences" in first


def _is_plain(text: str) -> bool:
    return not looks_like_json(text) and not any(own.matches(text) for own in TEXT_FORMATS.values())
