"""The bytes of a corpus file."""

import json
from collections.abc import Iterable

from spacy.tokens import DocBin

from ..loading import load
from ..pipeline.extensions import PIECES, doc_value
from ..training.examples import make_example
from ..training.scripts import script_from_record
from ..training.talks import make_talk
from .records import Record


def to_jsonl(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def to_docbin(records: Iterable[Record]) -> bytes:
    """Bare text, as `spacy evaluate` needs it, with sentences, clause levels and evidence."""
    nlp, docs = load(), DocBin(["ORTH", "SENT_START"], store_user_data=True)
    for record in records:
        example = make_example(nlp, make_talk(script_from_record(record, "")))
        example.reference._.set(PIECES, doc_value(example.predicted, PIECES))
        docs.add(nlp.get_pipe("sbd_pauses")(example.reference))
    return docs.to_bytes()
