"""From subtitle cues to speech: markup, voices, inline times, and lines shown more than once."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..transcript.assembly import Piece, TimedWords, join
from ..transcript.speaker_labels import split_label
from ..transcript.times import Silence, clock_seconds
from ..transcript.transcript import Break, Transcript

_INLINE_TIME = re.compile(r"<((?:\d{1,4}:)?\d\d:\d\d\.\d{3})>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})? ([^<>\n]{1,200})>")
_MARKUP = re.compile(
    r"<r[tp]>[^<]{0,200}(?:</r[tp]>)?|\{\\[^{}\n]{1,200}\}"
    r"|</?(?:[bcisuv]|lang|font|ruby|span|br ?/?)(?:[ .][^<>\n]{0,280})?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_SOUND = re.compile(
    r"(?i)[\[［](?:音楽|拍手|笑い?|歓声|咳払い|咳|鼻息|ため息|叫び声|息をのむ音|music|applause|laughter)[\]］]"
)
_HIGHLIGHT = re.compile(r"<u>|<font [^<>]{0,80}>")
_HIGHLIGHT_END = re.compile(r"</u>|</font>")
_FLASH = 0.05  # seconds: rolling captions redraw the old line in cues too short to read


class Caption(NamedTuple):
    start: float
    end: float
    markup: str


def without_sounds(text: str) -> str:
    return _SOUND.sub("", text)


def join_cues(cues: list[Caption]) -> Transcript:
    """Each spoken word once, with the finest times that the cues give."""
    inline = any(_INLINE_TIME.search(cue.markup) for cue in cues)
    unrolled = _unroll(cues)
    # In a rolling caption with inline times, a line without any is a single word.
    parts = _parts(unrolled or cues, all_words=inline and bool(unrolled))
    return join(parts, silence=Silence.ONSETS_ONLY if inline else Silence.IN_NEXT_TOKEN)


def _plain(markup: str) -> str:
    text = _MARKUP.sub("", _INLINE_TIME.sub("", markup))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unroll(cues: list[Caption]) -> list[Caption] | None:
    """The cues without the line that each carries over, or None if the captions do not roll."""
    unrolled, shown, rolls, flashes = [], None, 0, 0
    for cue in cues:
        first, newline, rest = cue.markup.partition("\n")
        flash = cue.end - cue.start < _FLASH
        markup = cue.markup
        if _plain(first).strip() == shown and (newline or flash):
            markup = rest
            rolls += _plain(rest).strip() != shown
            flashes += flash
        if markup.strip():
            shown = _plain(markup.strip().rpartition("\n")[2]).strip()
            unrolled.append(cue._replace(markup=markup))
    if any(_HIGHLIGHT.search(cue.markup) for cue in cues) and not any(
        "<c>" in c.markup for c in cues
    ):
        return None
    return unrolled if (flashes or rolls >= 2) and 3 * rolls >= len(cues) - 1 else None


def _parts(cues: list[Caption], *, all_words: bool) -> Iterator[Piece | TimedWords]:
    named = None  # a label holds until the next, whereas a voice tag ends with its cue
    index = 0
    while index < len(cues):
        cue = cues[index]
        words, shown_for = _karaoke(cues, index)
        index += shown_for
        if words:
            speaker, opening = split_label(words.texts[0])
            named = speaker or named
            yield words._replace(texts=[opening, *words.texts[1:]], speaker=named)
            continue
        turns: list[tuple[str | None, list[str]]] = []
        before, *voiced = _VOICE.split(cue.markup)
        for line in before.split("\n"):
            speaker, rest = split_label(_MARKUP.sub("", line).lstrip())
            named = speaker or named
            if speaker or not turns:
                turns.append((named, []))
            turns[-1][1].append(rest)
        turns += [
            (_plain(name), [said]) for name, said in zip(voiced[::2], voiced[1::2], strict=True)
        ]
        spoken = [(name, "\n".join(lines)) for name, lines in turns if "".join(lines).strip()]
        for number, (name, markup) in enumerate(spoken, 1):
            start = cue.start if number == 1 else None
            end = cue.end if number == len(spoken) else None
            fields = _INLINE_TIME.split(markup)
            texts = [without_sounds(_plain(field)) for field in fields[::2]]
            breaks = Break.SEGMENT if number == 1 else 0
            if len(texts) == 1 and not all_words:
                yield Piece(texts[0], start, end, name, breaks)
            else:
                onsets = [clock_seconds(field) for field in fields[1::2]]
                yield TimedWords(
                    texts, [start, *onsets], [*onsets, end], speaker=name, breaks=breaks
                )


def _highlight(markup: str) -> tuple[int, int] | None:
    """Where the highlighted word starts and ends in the plain text."""
    opening = _HIGHLIGHT.search(markup)
    closing = opening and _HIGHLIGHT_END.search(markup, opening.end())
    if not opening or not closing:
        return None
    return len(_plain(markup[: opening.start()])), len(_plain(markup[: closing.start()]))


def _karaoke(cues: list[Caption], first: int) -> tuple[TimedWords | None, int]:
    """The words of a line that is shown once per word, and the number of cues that show it."""
    span = _highlight(cues[first].markup)
    if span is None:
        return None, 1
    text = _plain(cues[first].markup)
    cuts, timed, count = [0], [cues[first]], 1
    for index in range(first + 1, len(cues)):
        following = _highlight(cues[index].markup)
        if _plain(cues[index].markup) != text or (following and following[0] < span[1]):
            break
        if following:  # in a silence the line is shown with no word lit
            span, count = following, index - first + 1
            cuts.append(span[0])
            timed.append(cues[index])
    if count == 1:
        return None, 1
    texts = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    return TimedWords(texts, [cue.start for cue in timed], [cue.end for cue in timed]), count
