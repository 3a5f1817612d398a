"""Downloads what `spacy project assets` cannot: `python -m corpus.fetch FOLDER`."""

import io
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import requests
import typer
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from corpus.archives import Archive, Files
from corpus.convert import CONVERTERS
from corpus.sources import conversation
from spacy_sbd.errors import InputError
from spacy_sbd.files import atomic_file, write_atomically

RAW_FILES = "https://raw.githubusercontent.com"
CONNECTIONS = 4
TIMEOUT = 30  # seconds
RETRY = Retry(total=5, connect=1, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504))


def download(url: str) -> bytes:
    try:
        with requests.Session() as session:
            session.mount(url, HTTPAdapter(max_retries=RETRY))
            response = session.get(url, timeout=TIMEOUT)
            response.raise_for_status()
    except requests.RequestException as error:
        raise InputError(f"{url}: cannot be downloaded ({error}).") from error
    return response.content


def fetch_listed(archive: Archive, folder: Path, raw_files: str) -> None:
    """Download the listed files alone and, if they are the pinned ones, pack them as an archive."""
    root = f"{raw_files}/{archive.origin}"
    paths = sorted(archive.paths)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        contents = pool.map(download, (f"{root}/{path}" for path in paths))
        files = dict(zip(paths, tqdm(contents, archive.name, len(paths), unit="file"), strict=True))
    if fault := archive.fault_in(files):
        raise InputError(f"{root}: {fault}.")
    pack(files, archive.location(folder))


def fetch_whole(archive: Archive, folder: Path, url: str) -> None:
    """Download an archive, and keep it only if it holds the pinned files."""
    write_atomically(archive.location(folder), download(url))
    try:
        archive.read(folder)
    except InputError as error:
        archive.location(folder).unlink()
        raise InputError(f"{url}: is not the archive that was pinned.") from error


def pack(files: Files, path: Path) -> None:
    """Write a .tar.gz that holds `files` in one top folder, as GitHub's archives do."""
    with atomic_file(path) as file, tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"repository/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def main(
    folder: Annotated[Path, typer.Argument(help="Folder of the archives.")],
    raw_files: Annotated[str, typer.Option(help="Server of GitHub's files.")] = RAW_FILES,
    nucc: Annotated[str, typer.Option(help="Address of nucc.zip.")] = conversation.URL,
) -> None:
    """Fetch the podcasts' transcripts, the council's captions and NUCC, unless FOLDER has them."""
    try:
        for archive, _ in CONVERTERS:
            if archive.origin and not archive.location(folder).exists():
                fetch_listed(archive, folder, raw_files)
    except InputError as error:
        sys.exit(str(error))
    if not conversation.ARCHIVE.location(folder).exists():
        try:
            fetch_whole(conversation.ARCHIVE, folder, nucc)
        except InputError as error:
            print(f"{error} Going on without NUCC, which no model is trained on.", file=sys.stderr)


if __name__ == "__main__":
    typer.run(main)
