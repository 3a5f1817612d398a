"""Runs the examples in the README and docs, in a folder that looks like a checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
# These install, download, run for minutes, or need files that only the reader has.
NOT_RUN = re.compile(
    r"pip install|spacy project|benchmarks|build/|talk\.|minutes/|next-meeting|TRAIN"
)


def blocks(*languages):
    return [
        pytest.param(block[2], id=f"{page.name}:{number}")
        for page in PAGES
        for number, block in enumerate(
            re.finditer(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        )
        if block[1] in languages
    ]


@pytest.fixture
def checkout(tmp_path):
    for folder in ("examples", "corpus/sample"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": {**os.environ, "PATH": path}, "encoding": "utf-8"}
    done = subprocess.run(command, shell=True, capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, checkout, python):
    (checkout / "example.py").write_text(code, encoding="utf-8")
    printed = python("example.py", cwd=checkout).splitlines()
    promised = re.findall(r"^# (.*)", code, re.M)
    assert printed == promised if promised else printed or "print" not in code


@pytest.mark.parametrize("script", [b for b in blocks("sh") if not NOT_RUN.search(b.values[0])])
def test_shell_examples(script, checkout):
    before = set(checkout.iterdir())
    assert shell(f"set -e\n{script}", checkout) or set(checkout.iterdir()) > before


@pytest.mark.parametrize("session", blocks("console"))
def test_console_examples(session, checkout):
    shutil.copytree(checkout / "examples", checkout / "talks")
    for example in session.split("$ ")[1:]:
        command, _, promised = example.partition("\n")
        command = re.sub(r"^(pip install \S+ &&|recogniser \|)", "true |", command)
        assert shell(command, checkout).strip() == promised.strip()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
