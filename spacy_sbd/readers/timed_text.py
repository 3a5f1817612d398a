"""Text with time stamps, as meeting tools, editors and consoles write it.

A file's layout is the row of `LAYOUTS` that most of its lines fit. A stamp opens a block, and
the lines up to the next stamp are its speech.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError, warn
from ..transcript.assembly import Piece
from ..transcript.plain_text import from_text
from ..transcript.recordings import Draft
from ..transcript.speaker_labels import Turns, are_exact, lines_of, looks_like_name, may_be_name
from ..transcript.times import clock_seconds, frame_rate
from ..transcript.transcript import Transcript
from ..transcript.whitespace import has_spaced_words


class Layout(NamedTuple):
    """One way to write a stamp.

    Attributes:
        pattern: A whole line, with the groups `start` and, if it has them, `end`, `name`, `text`.
        share: How much of a file's lines must fit, since prose may too. 0 if none would.
        exact: Whether speakers named in it come from a meeting tool, and not from a diariser.
    """

    pattern: re.Pattern[str]
    share: float = 0
    exact: bool = True


_CLOCK = r"\d{1,3}[:;][0-5]?\d(?:[:;]\d\d?){0,2}(?:\.\d{1,6}|,\d{3}(?!\d|:))?"
_SECONDS = r"\d{1,6}(?:\.\d{1,6}s?|s)"
_PARTS = {
    "START": f"(?P<start>{_CLOCK}|{_SECONDS})",
    "END": f"(?P<end>{_CLOCK}|{_SECONDS})",
    "CLOCK": f"(?P<start>{_CLOCK})",
    "OPEN": r"[\[(（【]",
    "CLOSE": r"[\])）】]",
    "NAME": r"(?P<name>[^\s:：。、][^:：。、]{0,63}?)",
    "TEXT": r"(?P<text>.*)",
}


def _layout(pattern: str, share: float = 0, exact: bool = True) -> Layout:
    return Layout(
        re.compile(re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], pattern)), share, exact
    )


LAYOUTS = {
    "console logs, older Teams": _layout(r"OPEN?START ?--?> ?END ?CLOSE?\s*TEXT"),
    "SBV": _layout(r"CLOCK,END"),
    "Premiere": _layout(
        r"OPEN?CLOCK ?[-–~〜～] ?END(?:CLOSE|[\s:：|]|$|(?=[（【]))[\s:：|]*TEXT", 0.04, False
    ),
    "LRC, typed notes": _layout(r"OPENCLOCK[~〜～]?CLOSE[\s:：]*TEXT"),
    "Google Meet, YouTube's panel": _layout(r"CLOCK", exact=False),
    "minutes": _layout(r"NAME ?OPENCLOCKCLOSE(?:[:：]\s*TEXT)?", 0.02),
    "Teams, Zoom, Notta": _layout(r"NAME\s+CLOCK", 0.05),
    "time, then name or text": _layout(r"CLOCK(?:\s+|：|(?=[（【]))(?:[-–|] )?TEXT", 0.1, False),
    "name, time and text": _layout(r"NAME[:：] ?OPENCLOCKCLOSE\s*TEXT", 0.1),
    "printed seconds": _layout(r"OPEN?START(?: ?[-–~,] ?|\s+)END(?:CLOSE|\s)[\s:]*TEXT", 0.5),
    "Notta on one line": _layout(r"NAME\s+OPEN?CLOCKCLOSE?\s+TEXT", 0.5, False),
}
_ANY_TIME = re.compile(r":(?<=\d:)\d|;(?<=\d;)\d|>(?<=->) ?\d|\.(?<=\d\.)\d")
_UNREAD_STAMP = re.compile(r"(?:[^。、]{0,40}[\s\[(（【])?\d+:\d\d(?::\d\d)?(?![\dぁ-ゖ]| [ぁ-ゖ])")
_BROKEN_STAMP = re.compile(r"\[[\d:.]{5,16} -->")
# What tools write between the speech: LRC's tags, Whisper's messages, headings and notices.
_NOTICE = re.compile(
    r"\[[a-z]{2,6}:[^\]]*\]|(?:whisper|ggml|output|system)_\w+ ?:.*|main: .*|Detect\w+ language.*"
    r"|#+ .*|.{0,70}(?:文字起こし[をが](?:開始|停止|終了)しました。?"
    r"|(?:started|stopped) transcription)"
    r"|(?:(?:Transcription|Meeting) ended after|This editable transcript"
    r"|この編集可能な文字起こし).*"
)
_SPEECH = re.compile(r"[。？！]|[ぁ-ゖ]$|.{60}|^[^:：]+[:：].*[ぁ-ゖ]")
_MARKDOWN = re.compile(r"\*\*|^#+ |^[-*_]{3,}$", re.MULTILINE)
_SURE = 0.05  # layouts with a smaller `share` are read beside any other
_NEARLY_ALL = 0.6  # of the blocks; the rest may be notes or a speaker's further paragraphs


def stamp_of(line: str, layouts: Iterable[Layout]) -> tuple[Layout, dict[str, str]] | None:
    """The first of the layouts that a stripped line fits, and its fields."""
    for layout in layouts if _ANY_TIME.search(line, 0, 100) else ():
        found = layout.pattern.fullmatch(line)
        if found and may_be_name(found.groupdict().get("name") or "-"):
            return layout, found.groupdict("")
    return None


def is_title(line: str) -> bool:
    """Whether a line above the first stamp is a title or a date, and no speech."""
    return not _SPEECH.search(line) or bool(re.search("文字起こし(?:$|(?:いた)?し)", line))


def warn_of_titles(titles: Sequence[str]) -> None:
    if titles := [title for title in titles if not _NOTICE.fullmatch(title)]:
        warn(f"left out as a title: {' / '.join(titles)!r:.200}. --from text keeps every line.")


def live_layouts(line: str) -> list[Layout]:
    """The layouts of a stream, if this line of it is a stamp. A name in it must look like one."""
    layout, fields = stamp_of(line, LAYOUTS.values()) or (None, {})
    if layout is None or (
        layout.share and "name" in fields and not looks_like_name(_unbracketed(fields["name"]))
    ):
        return []
    return [layout, *(other for other in LAYOUTS.values() if other.share < _SURE)]


def _lines(text: str) -> list[str]:
    if text.count("\n**") + text.count("** ") > 2:  # Markdown, as chat models write transcripts
        text = _MARKDOWN.sub("", text)
    return [line.strip() for line in text.split("\n")]


def _layouts_of(lines: Sequence[str]) -> list[Layout]:
    """The layout that most lines fit, and after it those that cannot be prose. Or none."""
    lines = [line for line in lines if line]
    fitting: dict[Layout, list[int]] = {}
    for row, line in enumerate(lines):
        if stamp := stamp_of(line, LAYOUTS.values()):
            fitting.setdefault(stamp[0], []).append(row)
    for layout, rows in sorted(fitting.items(), key=lambda pair: -len(pair[1])):
        alone = len(rows) == 1 and (rows[0] > 2 * (not layout.share) or layout.share > 0.1)
        if not alone and len(rows) >= layout.share * len(lines):
            others = [other for other in fitting if other.share < _SURE or len(fitting[other]) > 4]
            chosen = [layout, *(other for other in others if other != layout and other.share < 0.5)]
            stamps = (stamp_of(line, chosen) for line in lines)
            if any(not stamp or stamp[1].get("text") for stamp in stamps):
                return chosen
    return []


def _has_time(text: str) -> bool:
    return any(sign in text for sign in ":;>.") and bool(_ANY_TIME.search(text))


def is_timed_text(text: str) -> bool:
    return bool(_has_time(text) and _layouts_of(_lines(text)))


def blocks(
    lines: Iterable[str], layouts: Collection[Layout], rate: int = 30, *, live: bool = False
) -> Iterator[Piece]:
    """A piece for each stamp, with the lines below it. `rate` is the frames in a second.

    If `live`, a block is given as soon as it seems whole, and further lines form an untimed one.
    """
    head, body = Piece(""), list[str]()
    for number, line in enumerate(lines, 1):
        if _NOTICE.fullmatch(line):
            continue
        if stamp := stamp_of(line, layouts):
            yield head._replace(text="\n".join(body))
            fields = stamp[1]
            start, end = (
                clock_seconds(fields[k], rate) if k in fields else None for k in ("start", "end")
            )
            head, body = Piece("", start, end, _unbracketed(fields.get("name", "")) or None), []
            line = fields.get("text", "")
        elif _BROKEN_STAMP.match(line):
            raise InputError(f"line {number}: broken times in {line[:60]!r}. Mend the line.")
        body += [line] if line else []
        waits = len(body) == 1 and may_be_name(body[0]) and looks_like_name(body[0])
        if live and body and not waits and (stamp or not line or head.end is None):
            yield head._replace(text="\n".join(body))
            head, body = Piece("", speaker=head.speaker, breaks=0), []
    yield head._replace(text="\n".join(body))


def _unbracketed(name: str) -> str:
    return name[1:-1] if re.fullmatch(r"[\[【（(][^\]】）)]*[\]】）)]", name) else name


def with_name_line(block: Piece) -> Piece:
    """The block with its first line as its speaker, if that could be a name and speech follows."""
    name, _, speech = block.text.partition("\n")
    if block.speaker is None and speech and may_be_name(name):
        return block._replace(text=speech, speaker=_unbracketed(name))
    return block


def _named(found: list[Piece]) -> list[Piece] | None:
    """The blocks with their speakers, if it is this file's way to open a block with a name."""
    named = list(map(with_name_line, found))
    names = [new.speaker or "" for new, old in zip(named, found, strict=True) if new is not old]
    if not names or len(names) < _NEARLY_ALL * len(found):
        return None
    distinct = set(names)
    if 2 * len(distinct) <= len(names) or 2 * sum(map(looks_like_name, distinct)) >= len(distinct):
        return named
    return None


def read_timed_text(text: str) -> list[Draft]:
    lines = _lines(text)
    layouts = _layouts_of(lines)
    if not layouts:
        raise InputError("no line has a time stamp such as [00:01] or 00:00.000 --> 00:02.000.")
    above, *found = blocks(lines, layouts, frame_rate(text))
    warn_of_titles(list(filter(is_title, lines_of(above))))
    found = [block for block in found if block.text]
    _warn_of_stamps(line for block in found for line in lines_of(block))
    named = _named(found)
    exact = layouts[0].exact or not (named or any(block.speaker for block in found))
    opening = Piece("\n".join(line for line in lines_of(above) if not is_title(line)))
    found, turns = [opening, *(named or found)], Turns()
    if any(block.text.count("\n") > 3 for block in found):
        turns.survey([line] for block in found for line in lines_of(block))  # turns share a stamp
    else:
        turns.survey(filter(None, map(lines_of, found)))
    pieces = [piece for block in found for piece in read_block(turns, block)]
    subtitles = layouts[0] is LAYOUTS["SBV"] and not has_spaced_words(text)
    exact = exact and are_exact(piece.speaker for piece in pieces)
    return [Draft(pieces, exact_speakers=exact, keep_spaces=subtitles)]


def _warn_of_stamps(speech: Iterable[str]) -> None:
    stamped = list(filter(_UNREAD_STAMP.match, speech))
    if len(stamped) > 1:
        warn(
            f"{len(stamped)} lines such as {stamped[0][:40]!r} keep their times as text. "
            "Write them like [00:01:05] text."
        )


def read_block(turns: Turns, block: Piece) -> list[Piece]:
    """A piece for each turn in the block. A speaker who is named holds until the next."""
    turns.speaker = block.speaker or turns.speaker
    return turns.read_cue(block)


def read_plain(text: str) -> list[Draft] | list[Transcript]:
    """Text with no stamps. Its paragraphs may open with a line that names the speaker."""
    text = "\n".join(_lines(text)) if "**" in text else text
    _warn_of_stamps(text.split("\n") if _has_time(text) else ())
    paragraphs = [Piece(part.strip()) for part in re.split(r"\n\s*\n", text) if part.strip()]
    if len(paragraphs) < 2 or not (named := _named(paragraphs)):
        return [from_text(text)]
    turns = Turns()
    pieces = [piece for block in named for piece in read_block(turns, block)]
    return [Draft(pieces, exact_speakers=are_exact(piece.speaker for piece in pieces))]
