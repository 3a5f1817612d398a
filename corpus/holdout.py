"""Keeping test text out of dev, and both out of training."""

from collections import Counter, defaultdict

from corpus.documents import Document
from spacy_sbd.transcript.characters import spoken_only

LONG_SENTENCE = 20
SHARED_SENTENCES = 10


def without_overlap(documents: list[Document], held_out: list[Document]) -> list[Document]:
    """Drop documents that share many long sentences with any one held-out document.

    The same speech is read in both houses of the Diet, under different meeting ids.
    """
    owners = defaultdict(list)
    for number, document in enumerate(held_out):
        for sentence in _long_sentences(document):
            owners[sentence].append(number)

    def overlaps(document: Document) -> bool:
        shared = Counter(n for s in _long_sentences(document) for n in owners.get(s, ()))
        return max(shared.values(), default=0) >= SHARED_SENTENCES

    return [document for document in documents if not overlaps(document)]


def _long_sentences(document: Document) -> set[str]:
    stripped = (spoken_only(text) for text in document.texts if len(text) >= LONG_SENTENCE)
    return {text for text in stripped if len(text) >= LONG_SENTENCE}
