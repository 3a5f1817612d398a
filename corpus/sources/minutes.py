"""What council and Diet minutes share: stage notes, lists, and the choice of dev meetings."""

import re
from collections.abc import Iterator

from corpus.documents import Document
from corpus.sentences import cut
from spacy_sbd.training.references.punctuated_text import END_MARKS
from spacy_sbd.training.references.reference import Reference

DEV_MEETINGS = 6
DEV_MIN_SENTENCES = 350

_NOTE = re.compile(r"〔[^〔〕]*〕|（[^（）]*）|\([^()]*\)|[―─]{3,}")
_COLLOQUIAL = re.compile(r"んです|けど|ですね|よね|ちょっと|やっぱり|じゃな|っていう|かな")
_ENDED = re.compile(rf"[{END_MARKS}][」』]?$")
_LAYOUT = re.compile(r"[○◯◎…―─]|^(?:[を、]|の[^ぁ-ん])")


def speech_sentences(speech: str) -> list[str]:
    """The whole sentences of a speech, without headings, lists and words that trail off."""
    lines = (line.strip() for line in _NOTE.sub("", speech).splitlines())
    prose = "\n".join(line for line in lines if re.search(f"[{END_MARKS}]", line))
    return [s for s in cut(prose) if _ENDED.search(s) and not _LAYOUT.search(s)]


def assign_splits(
    source: str, meetings: dict[str, list[str]], test: list[str]
) -> Iterator[Document]:
    """Dev takes the long meetings whose openings are most colloquial."""

    def colloquialness(name: str) -> float:
        opening = "".join(meetings[name][:DEV_MIN_SENTENCES])
        return len(_COLLOQUIAL.findall(opening)) / len(opening)

    long = [n for n, s in meetings.items() if n not in test and len(s) >= DEV_MIN_SENTENCES]
    dev = sorted(long, key=colloquialness, reverse=True)[:DEV_MEETINGS]
    for name, sentences in meetings.items():
        split = "test" if name in test else "dev" if name in dev else "train"
        yield Document(source, split, Reference(name, sentences))
