"""J-CRe3: verbatim role-play between a person and a household robot, with utterance times."""

import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed
from corpus.documents import Document, Sentence
from corpus.sentences import Phrase, cut_phrases, tidy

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
            yield Document("roleplay", splits.get(name, "test"), name, _sentences(content))


def _sentences(export: bytes) -> list[Sentence]:
    rows = [line.split("\t") for line in export.decode("utf-8-sig").splitlines() if line]
    turns = [Phrase(_as_spoken(row[11]), float(row[3]), float(row[6]), row[0]) for row in rows]
    turns.sort(key=lambda turn: turn.start)
    return [sentence for turn in turns for sentence in cut_phrases([turn])]


def _as_spoken(text: str) -> str:
    """Keep fillers and responses; of `{written|reading|said}`, the written form if it was said."""
    text = re.sub(r"<H>|\(P\)|\([?L][^)]*\)", "", text)
    text = re.sub(r"<([^|>]*)\|[^>]*>", r"\1", text)
    text = re.sub(r"\{([^|}]*)\|[^|}]*\|([^}]*)\}", lambda m: m[1] if m[2] else "", text)
    return tidy(re.sub(r"\([FR]\s*([^)）]*)[)）]", r"\1", text))
