"""The XML files of the Corpus of Spontaneous Japanese."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...errors import InputError
from ...japanese.clause_patterns import LEVEL_NAMES
from ...readers.parsing import parse_xml
from ...transcript.transcript import Transcript
from .reference import Reference

_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?Talk[\s>/\[]")
_TEXT = "PlainOrthographicTranscription"
_LEVELS = {"[": "absolute", "/": "strong", "<": "weak"}
_NON_SPEECH = re.compile(r"<[^<>]*>|\s")
# Training strips × as a mark, which would take the pause before a masked name with it.
_MASK, _PLACEHOLDER = re.compile("×+"), "某"


class NoClauseUnitsError(InputError):
    """A sound file of a talk whose sentences were never annotated."""


class _Word(NamedTuple):
    text: str  # empty for a noise or an unintelligible word
    start: float
    end: float
    unit: str
    level: str | None


def is_csj(text: str) -> bool:
    return text[:4000].lstrip().startswith("<") and bool(_ROOT.search(text[:4000]))


def read_csj(text: str, name: str) -> list[Reference]:
    """A talk per channel, since a pause is the silence of one speaker."""
    talk = parse_xml(text)
    name = talk.get("TalkID") or name
    channels: dict[str, list[_Word]] = {}
    for ipu in talk.iter("IPU"):
        channels.setdefault(ipu.get("Channel", "L"), []).extend(_words(ipu))
    spoken = {side: words for side, words in channels.items() if any(w.text for w in words)}
    if not any(word.unit for words in spoken.values() for word in words):
        raise NoClauseUnitsError(f"talk {name} has no clause units (ClauseUnitID).")
    references = []
    for side, words in spoken.items():
        if not any(word.unit for word in words):
            raise NoClauseUnitsError(f"channel {side} of talk {name} has no clause units.")
        talk_id = name if len(spoken) == 1 else f"{name}-{side}"
        references.append(_reference(talk_id, words))
    return references


def _words(ipu: Element) -> Iterator[_Word]:
    """An inter-pausal unit's words share its time by length: only core talks time their phones."""
    words = list(ipu.iter("SUW"))
    if not words:
        return
    place = f"IPU {ipu.get('IPUID', 'without an id')}"
    try:
        start, end = (float(ipu.get(key, "")) for key in ("IPUStartTime", "IPUEndTime"))
    except ValueError:
        raise InputError(f"{place} needs IPUStartTime and IPUEndTime, in seconds.") from None
    if not 0 <= start <= end < inf:
        raise InputError(f"{place} runs from {start} to {end} seconds. Correct its times.")
    if any(_TEXT not in word.attrib and _has_speech(word) for word in words):
        raise InputError(f"{place} has a word without {_TEXT}. Give the corpus's BaseXML files.")
    texts = [_MASK.sub(_PLACEHOLDER, _NON_SPEECH.sub("", word.get(_TEXT, ""))) for word in words]
    edges = list(accumulate(map(len, texts), initial=0))
    times = [round(start + (end - start) * edge / max(edges[-1], 1), 3) for edge in edges]
    for word, text, first, last in zip(words, texts, times, times[1:], strict=False):
        level = _level(word.get("ClauseBoundaryLabel", ""), place)
        yield _Word(text, first, last, word.get("ClauseUnitID", ""), level)


def _has_speech(word: Element) -> bool:
    return any(map(str.isalnum, _NON_SPEECH.sub("", word.get("OrthographicTranscription", ""))))


def _level(label: str, place: str) -> str | None:
    """The brackets give the level, whatever name they hold."""
    level = next((_LEVELS[sign] for sign in label if sign in _LEVELS), None)
    if level is None and label.strip():
        raise InputError(f"{place} has the clause label {label!r}; expected […], /…/ or <…>.")
    return level


def _reference(talk_id: str, words: list[_Word]) -> Reference:
    # The id may be on each word of a unit, or on its first alone.
    ids = [word.unit for word in words]
    units: Iterator[str] = accumulate(ids, lambda last, unit: unit or last)
    sentences, clauses, length = [], {}, 0
    for _, group in groupby(zip(units, words, strict=True), key=lambda pair: pair[0]):
        text = ""
        for _, word in group:
            text += word.text
            if word.level and text:
                clauses[length + len(text)] = LEVEL_NAMES.index(word.level)
        sentences += [text] * bool(text)
        length += len(text)
    texts, starts, ends, *_ = zip(*(word for word in words if word.text), strict=True)
    transcript = Transcript.from_pieces(texts, starts, ends, timing="words")
    return Reference(talk_id, sentences, clauses or None, transcript)
