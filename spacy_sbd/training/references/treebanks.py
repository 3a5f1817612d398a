"""CoNLL-U files, of which only the sentences' texts are kept."""

import re
from typing import Any

from ...errors import InputError
from .reference import Reference

_FIRST_WORD = re.compile(r"(?m)^1\t(?:[^\t\n]*\t){8}[^\t\n]*$")


def is_conllu(text: str) -> bool:
    return bool(_FIRST_WORD.search(text[:20_000]))


def read_conllu(text: str, name: str) -> list[Reference]:
    """`# newdoc` opens a talk."""
    import conllu
    from conllu.exceptions import ParseException

    try:
        sentences = conllu.parse("\n".join(text.splitlines()))
    except ParseException as error:
        raise InputError(f"not valid CoNLL-U: {error} Correct that line.") from error
    talks: list[Reference] = []
    for number, sentence in enumerate(sentences, 1):
        if any(len(word) < 10 for word in sentence):
            raise InputError(f"sentence {number} has a line of under ten columns. Correct it.")
        if not talks or sentence.metadata.keys() & {"newdoc", "newdoc id"}:
            default = f"{name}/{len(talks)}" if talks else name
            talks.append(Reference(sentence.metadata.get("newdoc id") or default, []))
        if written := sentence.metadata.get("text") or _joined(sentence):
            talks[-1].sentences.append(written)
    return talks


def _joined(sentence: Any) -> str:
    return "".join(word["form"] for word in sentence if isinstance(word["id"], int))
