"""Reading chosen files from a pinned repository archive, and verifying them."""

import hashlib
import tarfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from spacy_sbd.errors import InputError

Files = dict[str, bytes]


def read_ids(name: str) -> list[str]:
    return (Path(__file__).parent / "ids" / f"{name}.txt").read_text(encoding="utf-8").split()


def stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def digest(files: Files) -> str:
    """Covers the chosen files only, so a whole archive and a subset of it agree."""
    total = hashlib.sha256()
    for path, content in sorted(files.items()):
        total.update(path.encode() + hashlib.sha256(content).digest())
    return total.hexdigest()


@dataclass(frozen=True)
class Archive:
    """`NAME.tar.gz`, of which `chooses` picks files by their path in the repository."""

    name: str
    chooses: Callable[[str], object]
    sha256: str

    def extract(self, folder: Path) -> Files:
        path = folder / f"{self.name}.tar.gz"
        files = {}
        try:
            with tarfile.open(path, "r:gz") as archive:
                for member in archive:
                    name = member.name.partition("/")[2]
                    if self.chooses(name) and (content := archive.extractfile(member)):
                        files[name] = content.read()
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            raise InputError(
                f"{path}: cannot be read ({error}). Fetch it with 'spacy project assets'."
            ) from error
        return dict(sorted(files.items()))

    def read(self, folder: Path) -> Files:
        files = self.extract(folder)
        if (found := digest(files)) != self.sha256:
            raise InputError(
                f"{folder / self.name}.tar.gz: its {len(files)} chosen files have the hash "
                f"{found}, not {self.sha256}. Delete it and fetch the commit that project.yml pins."
            )
        return files
