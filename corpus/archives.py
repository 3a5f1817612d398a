"""Reading the listed files of a pinned archive, and verifying them."""

import hashlib
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Set
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from spacy_sbd.errors import InputError

Files = dict[str, bytes]

IDS = Path(__file__).parent / "ids"
_ADVICE = (
    "Delete it if it is there, then run 'spacy project assets' and 'spacy project run corpus'."
)
_RANGE = re.compile(r"(\D*)(\d+)\.\.\1(\d+)")


def read_ids(name: str) -> list[str]:
    """The ids in `corpus/ids/NAME.txt`, where `A08..A10` stands for A08, A09 and A10."""
    ids: list[str] = []
    for entry in (IDS / f"{name}.txt").read_text(encoding="utf-8").split():
        if match := _RANGE.fullmatch(entry):
            prefix, first, last = match.groups()
            ids += (f"{prefix}{n:0{len(first)}}" for n in range(int(first), int(last) + 1))
        else:
            ids.append(entry)
    return ids


def listed(pattern: str, name: str) -> set[str]:
    """A path for each id of the list `name`, which takes the place of `{}` in `pattern`."""
    return set(map(pattern.format, read_ids(name)))


def split_of(source: str, name: str) -> str:
    """The split that `corpus/ids/SOURCE_{dev,test}.txt` give a document, or else train."""
    held_out = (s for s in ("test", "dev") if (IDS / f"{source}_{s}.txt").exists())
    return next((split for split in held_out if name in read_ids(f"{source}_{split}")), "train")


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def digest(files: Files) -> str:
    """Covers the listed files only, so a whole archive and a subset of it agree."""
    total = hashlib.sha256()
    for path, content in sorted(files.items()):
        total.update(path.encode() + hashlib.sha256(content).digest())
    return total.hexdigest()


@dataclass(frozen=True)
class Archive:
    """The file NAME + SUFFIX, of which only `paths`, below its top folder, are ever read.

    `origin` is GitHub's `OWNER/REPOSITORY/COMMIT`, for a repository too large to download whole.
    """

    name: str
    paths: Set[str]
    sha256: str
    suffix: str = ".tar.gz"
    origin: str = ""

    def location(self, folder: Path) -> Path:
        return folder / f"{self.name}{self.suffix}"

    def read(self, folder: Path) -> Files:
        """The verified files, in the order of their paths."""
        path = self.location(folder)
        try:
            files = dict(sorted(self._members(path)))
        except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: cannot be read ({error}). {_ADVICE}") from error
        if fault := self.fault_in(files):
            raise InputError(f"{path}: {fault}. {_ADVICE}")
        return files

    def fault_in(self, files: Files) -> str | None:
        """How `files` differ from the pinned ones, if they do."""
        if missing := sorted(self.paths - files.keys()):
            return f"lacks {len(missing)} of the listed files, such as {missing[0]}"
        if (found := digest(files)) != self.sha256:
            return f"the listed files have the hash {found}, not {self.sha256}"
        return None

    def _members(self, path: Path) -> Iterator[tuple[str, bytes]]:
        if self.suffix == ".zip":
            with zipfile.ZipFile(path) as zipped:
                for entry in zipped.namelist():
                    if (name := entry.partition("/")[2]) in self.paths:
                        yield name, zipped.read(entry)
        else:
            with tarfile.open(path, "r:gz") as archive:
                for member in archive:
                    name = member.name.partition("/")[2]
                    if name in self.paths and (content := archive.extractfile(member)):
                        yield name, content.read()
