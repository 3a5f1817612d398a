import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_sbd

ROOT = Path(__file__).parents[1]
# Test processes run side by side, and more threads than cores make scikit-learn crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def bundled():
    """Shared by all tests, which must not change it."""
    return spacy_sbd.load()


@pytest.fixture(scope="session")
def sample_sentences():
    lines = (ROOT / "corpus/sample/train.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@pytest.fixture(scope="session")
def sample_text(sample_sentences):
    return "".join(filter(str.isalnum, "".join(sample_sentences)))


@pytest.fixture(scope="session")
def python():
    """Runs a fresh interpreter, and returns its output."""

    def run(*arguments, cwd=ROOT, fails=False):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    return run


@pytest.fixture
def read_saved(tmp_path):
    """Saves text, bytes or JSON to a file with no suffix, and reads it."""

    def read(content):
        if isinstance(content, dict):
            content = json.dumps(content, ensure_ascii=False)
        path = tmp_path / "talk"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return spacy_sbd.read(path)

    return read
