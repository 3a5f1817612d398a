import json
from pathlib import Path

import pytest

from spacy_sbd.readers.dispatch import read_bytes

FIXTURES = sorted((Path(__file__).parent / "fixtures").iterdir())


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def sample(request):
    """Each format's rendering of the same two model-written sentences."""
    return request.param


@pytest.fixture
def load():
    """Read text, bytes or a JSON value as a file's content."""

    def load(content, source="talk", format=None):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        data = content.encode() if isinstance(content, str) else content
        (transcript,) = read_bytes(data, source=source, format=format)
        return transcript

    return load
