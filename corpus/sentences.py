"""Where punctuated text is cut into sentences, for every source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from corpus.documents import Sentence

END_MARKS = "。？！?!"

_END = re.compile(rf"[{END_MARKS}][{END_MARKS}」』）)\s]*|\n\s*")
_NOT_LETTER = re.compile(r"[^\w%％]|_")
_TO_WORD = (
    "ころ|ても|っても|りあえず|りわけ|もかく|もあれ|もす|もに|もだち|にかく|くに|きに|きどき|"
    "きおり|たんに|ことん|なり|んでも|んだ|んかつ|んこつ|うとう|うも|っさ|っく|つぜん|うてい|ちゅう|れた|ろ|ー"
)
_QUOTING = re.compile(rf"って|と(?!{_TO_WORD})")
# After a plain full stop these open a sentence: "that is to say", "even so", "in that case".
_CONNECTIVE = re.compile(
    r"と[い言云]う(のは|のも|のが|ことは|ことで(?![すご])|わけで|か、|より)|(と|って)ことは|"
    r"と(は[い言云]え|は[い言云]っても|[い言云]っても|(いい|言い|申し)ます[のか]|すると|すれば|するなら|したら|同時に|なると|なれば)"
)
# A quotation that these follow is part of a longer sentence.
_PARTICLE = re.compile(r"[、，]|の|を|が|は(?!い)|に|も(?![うしっち])|など|なん[てぞ]|みたい|です")


@dataclass(frozen=True)
class Phrase:
    text: str
    start: float
    end: float
    speaker: str | None = None


def bare(text: str) -> str:
    """Letters, digits and % only, which is what scoring compares."""
    return _NOT_LETTER.sub("", text)


def is_quoted(before: str, after: str) -> bool:
    """Whether `after` carries on the sentence in which `before` is a quotation."""
    if before.endswith(("」", "』", "）", ")")):
        return bool(_QUOTING.match(after) or _PARTICLE.match(after))
    return bool(_QUOTING.match(after)) and not _CONNECTIVE.match(after)


def sentence_ends(text: str, *, inside_quotes: bool = True) -> list[int]:
    """Offsets after each 。？！ and line end, except before a quoting と or って."""
    ends = []
    for match in _END.finditer(text):
        end = match.end()
        if is_quoted(text[max(end - 4, 0) : end].rstrip(), text[end : end + 12]):
            continue
        if inside_quotes or text.rfind("「", 0, end) <= text.rfind("」", 0, end):
            ends.append(end)
    return ends if ends and ends[-1] == len(text) else [*ends, len(text)]


def tidy(text: str) -> str:
    """Drop white space, except one space between Latin words."""
    text = " ".join(text.split())
    return re.sub(r"(?<![!-~]) | (?![!-~])", "", text) if " " in text else text


def cut(text: str) -> list[str]:
    spans = pairwise([0, *sentence_ends(text)])
    return [s for start, end in spans if bare(s := tidy(text[start:end]))]


def cut_phrases(phrases: Iterable[Phrase], *, inside_quotes: bool = True) -> list[Sentence]:
    """Timed sentences from one speaker's consecutive phrases."""
    spoken = [phrase for phrase in phrases if bare(phrase.text)]
    offsets = list(accumulate((len(phrase.text) for phrase in spoken), initial=0))
    text = "".join(phrase.text for phrase in spoken)
    sentences: list[Sentence] = []
    for start, end in pairwise([0, *sentence_ends(text, inside_quotes=inside_quotes)]):
        pieces = [
            _piece(phrase, max(start - left, 0), min(end, right) - left)
            for phrase, (left, right) in zip(spoken, pairwise(offsets), strict=True)
            if left < end and start < right
        ]
        if bare(text[start:end]):
            sentences.append(timed_sentence(pieces, spoken[0].speaker))
    return sentences


def timed_sentence(pieces: list[dict[str, Any]], speaker: str | None = None) -> dict[str, Any]:
    return {
        "text": "".join(piece["text"] for piece in pieces),
        "start": pieces[0]["start"],
        "end": pieces[-1]["end"],
        **({"speaker": speaker} if speaker else {}),
        "pieces": pieces,
    }


def _piece(phrase: Phrase, left: int, right: int) -> dict[str, Any]:
    """Part of a phrase. An edge inside it is timed by length, and flagged as no real edge."""
    pace = (phrase.end - phrase.start) / len(phrase.text)
    return {
        "text": phrase.text[left:right],
        "start": round(phrase.start + left * pace, 3),
        "end": round(phrase.start + right * pace, 3),
        **({"continues": True} if left else {}),
    }
