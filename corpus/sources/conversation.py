"""The Nagoya University Conversation Corpus. Its licence keeps it to dev and test."""

import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed, split_of, stem
from corpus.documents import Document
from corpus.sentences import OPENING, cut
from spacy_sbd.training.references.reference import Reference

URL = "https://mmsrv.ninjal.ac.jp/nucc/nucc.zip"
ARCHIVE = Archive(
    "nucc",
    listed("{}.txt", "conversation"),
    "ce0ed911e532101291c4d4388645e0456f185d84ffa443f65b17c3f2d48dc350",
    suffix=".zip",
)

_SPEAKER = re.compile(r"^[A-ZＡ-Ｚ][0-9０-９]*：", re.MULTILINE)
_NOT_SPEECH = re.compile(r"^[＠％].*|（[^（）]*）|＜[^＜＞]*＞|【[^【】]*】|＊+", re.MULTILINE)


def convert(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        if (split := split_of("conversation", stem(path))) != "train":
            turns = _SPEAKER.split(_NOT_SPEECH.sub("", content.decode("utf-8-sig")))
            text = "\n".join(re.sub(r"、\s+", "、", turn) for turn in turns)
            yield Document("conversation", split, Reference(stem(path), cut(text)[OPENING:]))
