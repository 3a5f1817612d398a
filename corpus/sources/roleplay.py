"""J-CRe3: verbatim role-play between a person and a household robot, with utterance times."""

import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed
from corpus.documents import Document
from corpus.sentences import Phrase, tidy, timed_reference

ARCHIVE = Archive(
    "J-CRe3",
    listed("transcriptions/{}.txt", "roleplay") | {"id/train.id", "id/valid.id", "id/test.id"},
    "4c95cd120b48b74e726a9fc6804071b79053e96d32c5ecffcc45d048d1d5dce3",
)
DEV_EVERY = 5


def convert(files: Files) -> Iterator[Document]:
    train = sorted(files["id/train.id"].decode().split())
    splits = {name: "train" if n % DEV_EVERY else "dev" for n, name in enumerate(train)}
    for path, content in files.items():
        if path.startswith("transcriptions/"):
            name = path.split("/")[1]
            reference = timed_reference(name, ([turn] for turn in _turns(content)))
            yield Document("roleplay", splits.get(name, "test"), reference)


def _turns(export: bytes) -> list[Phrase]:
    rows = [line.split("\t") for line in export.decode("utf-8-sig").splitlines() if line]
    turns = [Phrase(_as_spoken(row[11]), float(row[3]), float(row[6]), row[0]) for row in rows]
    return sorted(turns, key=lambda turn: turn.start)


def _as_spoken(text: str) -> str:
    """Keep fillers and responses; of `{written|reading|said}`, the written form if it was said."""
    text = re.sub(r"<H>|\(P\)|\([?L][^)]*\)", "", text)
    text = re.sub(r"<([^|>]*)\|[^>]*>", r"\1", text)
    text = re.sub(r"\{([^|}]*)\|[^|}]*\|([^}]*)\}", lambda m: m[1] if m[2] else "", text)
    text = tidy(re.sub(r"\([FR]\s*([^)）]*)[)）]", r"\1", text))
    return re.sub("(?<=[。？])、$", "", text)  # what a dropped tag left behind
