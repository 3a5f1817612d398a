"""The review page on a long talk with word times, in the Chromium on PATH."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Page, sync_playwright

import spacy_sbd
from benchmarks.inputs import bare_text, write_whisper

_CHARACTERS_AN_HOUR = 20_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{step}: {time.perf_counter() - start:.2f} s")


def press(page: Page, key: str) -> float:
    """Milliseconds from the key to the next painted frame."""
    start = time.perf_counter()
    page.keyboard.press(key)
    page.evaluate(_PAINTED)
    return 1000 * (time.perf_counter() - start)


def main(corpus: Path, hours: int = 10) -> None:
    """Print the wall-clock time of each step, for a talk made of the corpus's text."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        talk, html = Path(folder, "talk.json"), Path(folder, "talk.html")
        write_whisper(talk, bare_text(corpus, hours * _CHARACTERS_AN_HOUR))
        spacy_sbd.split("準備です")
        with timed("Split and write the page"):
            spacy_sbd.write(spacy_sbd.read(talk), html)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = browser.new_page()
        with timed(f"Open it ({html.stat().st_size / 1e6:.1f} MB)"):
            page.goto(html.as_uri())
            page.evaluate(_PAINTED)
        print("Sentences:", page.inner_text("#sentences"))
        for key in ("p", "Enter", "Control+z", "ArrowUp"):
            waits = [press(page, key) for _ in range(30)]
            print(f"{key}: median {median(waits):.0f} ms, most {max(waits):.0f} ms")
        with timed("Save"), page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(corrected := Path(folder, "corrected.jsonl"))
        with timed("Read the saved file and write its sentences"):
            spacy_sbd.render(spacy_sbd.read(corrected))


if __name__ == "__main__":
    typer.run(main)
