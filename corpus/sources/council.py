"""Shinagawa City Council minutes: JSON inside a JavaScript call, a file per meeting."""

import json
from collections.abc import Iterator

from corpus.archives import Archive, Files, read_ids, stem
from corpus.documents import Document
from corpus.sources.minutes import assign_splits, speech_sentences

ARCHIVE = Archive(
    "shinagawa-gikai-db",
    {f"data/minutes/{n.partition('-')[0]}/{n}.js" for n in read_ids("council")},
    "a56c45a650089cf9e1443a6cbb7c488d72b1df7d977b55f00b25a11a214848cd",
)


def convert(files: Files) -> Iterator[Document]:
    meetings = {stem(path): _sentences(content.decode()) for path, content in files.items()}
    return assign_splits("council", meetings, read_ids("council_test"))


def _sentences(script: str) -> list[str]:
    meeting = json.loads(script[script.index("({") + 1 : script.rindex(")")])
    return [sentence for voice in meeting["voices"] for sentence in speech_sentences(voice["text"])]
