"""RealPersonaChat (pairs) and the Multi-Relational Multi-Party Chat Corpus (groups of three)."""

import json
from collections.abc import Iterator
from zlib import crc32

from corpus.archives import Archive, Files, listed, read_ids, stem
from corpus.documents import Document
from corpus.sources.chat_turns import Turn, spoken_sentences, typed_sentences
from spacy_sbd.training.references.reference import Reference

_GROUPS = {"A": "A_first_time", "B": "B_family"}

PAIR_ARCHIVE = Archive(
    "real-persona-chat",
    listed("real_persona_chat/dialogues/{}.json", "chat"),
    "bc65bafce363336489971cddf237a777ff0ac6c620cb0bd486e1d6ba0e68cae3",
)
GROUP_ARCHIVE = Archive(
    "multi-relational-multi-party-chat-corpus",
    {
        f"multi_relational_multi_party_chat_corpus/dialogues/{_GROUPS[name[0]]}/{name}.json"
        for name in read_ids("group_chat")
    },
    "608980ceee8af4f8cd796510e77252bb4ee4633c936f729e44f71ac9163128f5",
)
PAIR_DEV_EVERY = 400
GROUP_DEV_EVERY = 64


def convert_pairs(files: Files) -> Iterator[Document]:
    test = set(read_ids("chat_test"))
    for number, (path, content) in enumerate(files.items()):
        name, turns = stem(path), _turns(content)
        if name in test:
            yield Document("chat", "test", Reference(name, typed_sentences(turns)))
        else:
            split = "train" if number % PAIR_DEV_EVERY else "dev"
            # Cleaning drops the turns that end oddly, so half are kept as typed, noise and all.
            to_sentences = typed_sentences if crc32(name.encode()) % 2 else spoken_sentences
            yield Document("chat", split, Reference(name, to_sentences(turns)))


def convert_groups(files: Files) -> Iterator[Document]:
    for number, (path, content) in enumerate(files.items()):
        split = "train" if number % GROUP_DEV_EVERY else "dev"
        yield Document(
            "group_chat", split, Reference(stem(path), spoken_sentences(_turns(content)))
        )


def _turns(dialogue: bytes) -> list[Turn]:
    return [Turn(u["interlocutor_id"], u["text"]) for u in json.loads(dialogue)["utterances"]]
