"""From subtitle cues to speech: markup, voices, inline times, and lines shown more than once."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import cast

from ..transcript.assembly import Draft, Piece, TimedWords
from ..transcript.speaker_labels import read_labels
from ..transcript.times import Silence, clock_seconds
from ..transcript.whitespace import has_spaced_words

_INLINE_TIME = re.compile(r"<((?:\d{1,4}:)?\d{1,4}:\d{1,9}\.\d{2,3})>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})? ([^<>\n]{0,200})>")
_MARKUP = re.compile(
    r"<r[tp]>[^<]{0,200}(?:</r[tp]>)?|\{\\[^{}\n]{1,200}\}|</?(?:[bcisuv]|ruby)(?:\.[\w.-]{1,99})?>"
    r"|</?(?:lang|font|span)(?: [^<>\n]{0,280})?>",
    re.IGNORECASE,
)
_NEW_LINE = re.compile(r"<[Bb][Rr] ?/?>|\[br\]|\\N(?![ -~])|(?<=[^\x00-\x7f]) ?(?=>>|≫|&gt;&gt;)")
_TWO_TURNS = re.compile(r"(?m)^(?:- |[－（]).*")  # - はい - いいえ
_CONTINUES = re.compile(r"[→➡⇒]\Z")  # broadcast subtitles say so when a sentence goes on
_ENTITY = re.compile(r"&#?\w{1,10};")
_HIGHLIGHT = re.compile(r"(?s)(?:<u>|<font [^<>]{0,80}>)(.{0,200}?)(?:</u>|</font>)")
_FLASH = 0.05  # seconds: rolling captions redraw the old line in cues too short to read


def read_captions(cues: list[Piece], *, by_word: bool = False, repeats: bool = True) -> Draft:
    """Each spoken word once, with the finest times that the cues give.

    With `by_word`, a cue that has no inline time is a single word. Without `repeats`, the
    format never shows a line again, so whatever comes twice was said twice.
    """
    inline = by_word or any(_INLINE_TIME.search(cue.text) for cue in cues)
    lit = repeats and not inline and any(_HIGHLIGHT.search(cue.text) for cue in cues)
    unrolled = _unroll(cues, inline) if repeats and not lit else None
    cues = list(_merge_karaoke(cues)) if lit else unrolled or cues
    voiced = any(_VOICE.search(cue.text) for cue in cues)
    draft = read_labels([voice for cue in cues for voice in _voices(cue, voiced)])
    pieces = cast("list[Piece]", draft.parts)
    by_word = by_word or (inline and bool(unrolled))
    spoken = _INLINE_TIME.sub("", " ".join(piece.text for piece in pieces))
    return draft._replace(
        parts=[_timed_inside(piece, by_word) for piece in pieces],
        silence=Silence.ONSETS_ONLY if inline else Silence.IN_NEXT_TOKEN,
        keep_spaces=not has_spaced_words(spoken),
    )


def _plain(markup: str) -> str:
    """Without tags and entities. Inline times stay."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", markup))


def _bare(markup: str) -> str:
    """What is compared to tell whether a line is shown again."""
    return "".join(_INLINE_TIME.sub("", _plain(markup)).split())


def _unroll(cues: list[Piece], inline: bool) -> list[Piece] | None:
    """The cues without the lines that each carries over, or None if the captions do not roll."""
    unrolled, shown, rolls, flashes = [], list[str](), 0, 0
    for cue in cues:
        lines = cue.text.split("\n")
        bare = list(map(_bare, lines))
        carried = 2 if len(lines) > 2 and bare[:2] == shown[-2:] else int(bare[:1] == shown[-1:])
        if carried and not _INLINE_TIME.search(lines[0]):
            flash = cue.end is not None and cue.end - (cue.start or 0) < _FLASH
            rolls += flash or "".join(bare[carried:]) not in ("", shown[-1])
            flashes += flash
            cue = cue._replace(text="\n".join(lines[carried:]))
        elif not cue.text:
            shown = []
        if cue.text.strip():
            shown = bare
            unrolled.append(cue)
    if inline:
        return unrolled if rolls or any("<c>" in cue.text for cue in cues) else None
    filled = sum(bool(cue.text) for cue in cues)
    return unrolled if (flashes or rolls >= 2) and 3 * rolls >= filled - 1 else None


def _merge_karaoke(cues: list[Piece]) -> Iterator[Piece]:
    """A line that is shown once for each lit word becomes one cue with inline times."""
    for _, group in groupby(cues, lambda cue: _bare(cue.text)):
        same = list(group)
        showings: list[list[tuple[int, Piece]]] = [[]]
        for cue in same:
            if word := _HIGHLIGHT.search(cue.text):  # in a silence no word is lit
                place = len(_bare(cue.text[: word.start()]))
                if showings[-1] and place <= showings[-1][-1][0]:  # the line is said again
                    showings.append([])
                showings[-1].append((place, cue))
        if max(map(len, showings)) < 2:
            yield from same
            continue
        for (_, last), *later in showings:
            start, letters = last.start, re.findall(r"\s*\S", _plain(last.text))
            for place, cue in later:
                if place < len(letters):
                    letters[place] = f"<0:{last.end:.3f}><0:{cue.start:.3f}>{letters[place]}"
                last = cue
            yield Piece("".join(letters), start, last.end)


def _voices(cue: Piece, voiced: bool) -> list[Piece]:
    """The cue without markup, cut where a `<v Name>` tag opens.

    If the file is `voiced`, with such tags, speech without one is nobody's.
    """
    text = _TWO_TURNS.sub(lambda line: re.sub(rf"\s(?={line[0][0]})", "\n", line[0]), cue.text)
    fields = ["" if voiced else cue.speaker, *_VOICE.split(_NEW_LINE.sub("\n", text))]
    texts = (_CONTINUES.sub("", _plain(text or "").rstrip()) for text in fields[1::2])
    said = zip(texts, fields[::2], strict=True)
    return cue.cut((text, name and _plain(name), cue.breaks) for text, name in said if text)


def _timed_inside(piece: Piece, by_word: bool) -> Piece | TimedWords:
    fields = _INLINE_TIME.split(piece.text)
    if len(fields) == 1 and not by_word:
        return piece
    onsets = [clock_seconds(field) for field in fields[1::2]]
    starts, ends = [piece.start, *onsets], [*onsets, piece.end]
    return TimedWords(fields[::2], starts, ends, None, piece.speaker, breaks=piece.breaks)
