"""Reads any file that shows where its sentences end, choosing the reader from the content."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from ...errors import InputError
from ...files import decode, files_in, read_file
from ...readers.dispatch import SUFFIXES, TEXT_FORMATS, read_bytes
from ...readers.parsing import WRONG_SHAPE, looks_like_json
from ...readers.whisper_cpp import has_split_characters
from .csj import NoClauseUnitsError, is_csj, read_csj
from .reference import Reference
from .timed_transcripts import read_plain, reference_of
from .treebanks import is_conllu, read_conllu


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Folders are searched recursively. Of a folder that holds CSJ talks only those are taken."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        found = files_in(path, {".xml", ".conllu", ".spacy", *SUFFIXES})
        files += [file for file in found if _is_csj_file(file)] or found
    return list(dict.fromkeys(files))


def _is_csj_file(path: Path) -> bool:
    # The tag is ASCII in every encoding, once the zero bytes of UTF-16 are gone.
    return path.suffix.lower() == ".xml" and b"<Talk" in read_file(path)[:8000].replace(b"\0", b"")


def read_files(files: Iterable[Path]) -> Iterator[Reference]:
    """The talks of several files. CSJ talks without clause units are named on standard error."""
    for file in tqdm(files, "reading", unit=" files", disable=None, leave=False, delay=1):
        try:
            yield from read_references(file)
        except NoClauseUnitsError as error:
            tqdm.write(f"{error} Left out.", sys.stderr)


def read_references(path: str | Path) -> list[Reference]:
    """The talks of a corpus, DocBin, CSJ, CoNLL-U or text file, or of a punctuated transcript."""
    path, data = Path(path), read_file(path)
    if path.suffix.lower() == ".spacy":
        return _read_docbin(data, path)
    text = data.decode(errors="replace") if has_split_characters(data) else decode(data, str(path))
    if _is_corpus(text):
        return _read_corpus(text, path)
    csj, treebank = is_csj(text), path.suffix.lower() == ".conllu" or is_conllu(text)
    transcripts = [] if csj or treebank else read_bytes(data, source=str(path))
    try:
        if csj or treebank:
            return (read_csj if csj else read_conllu)(text, path.stem)
        if all(transcript.timing == "none" for transcript in transcripts) and _is_plain(text):
            return read_plain(text, path.stem)
        return [reference_of(each, each.recording or path.stem) for each in transcripts]
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error


def _is_corpus(text: str) -> bool:
    try:
        first, _ = json.JSONDecoder().raw_decode(text.lstrip())
    except (ValueError, RecursionError):
        return False
    first = first[0] if isinstance(first, list) and first else first
    return isinstance(first, dict) and "sentences" in first


def _is_plain(text: str) -> bool:
    formats = TEXT_FORMATS.values()
    return not looks_like_json(text) and not any(reader.matches(text) for reader in formats)


def _read_corpus(text: str, path: Path) -> list[Reference]:
    references = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                record = json.loads(line)
                if "\\u" in line:
                    json.dumps(record, ensure_ascii=False).encode()
                if not isinstance(record, dict):
                    raise TypeError("it is not one object")
                if record.get("recognised"):
                    record["recognised"] = str(path.parent / record["recognised"])
                references.append(Reference.from_json(record, f"{path.stem}/{number}"))
        except UnicodeEncodeError as error:
            half = error.object[error.start]
            raise InputError(
                f"{path}, line {number}: has half of a character, {half!a}. Remove it."
            ) from None
        except WRONG_SHAPE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f'{path}, line {number}: expected {{"id", "sentences": [...]}} on each line: '
                f"{cause}. `spacy-sbd convert` makes a corpus from other files."
            ) from None
    return references


def _read_docbin(data: bytes, path: Path) -> list[Reference]:
    try:
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a DocBin file, or a damaged one.") from None
    return [Reference.from_doc(doc, f"{path.stem}/{number}") for number, doc in enumerate(docs)]
