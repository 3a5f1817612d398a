"""Text with time stamps, as meeting tools, editors and consoles write it.

A file's layout is the row of `LAYOUTS` that most of its lines fit. A stamp opens a block, and
the lines up to the next stamp are its speech.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError, warn
from ..transcript.assembly import Draft, Piece, in_time_order
from ..transcript.plain_text import from_text
from ..transcript.speaker_labels import NUMBERED, looks_like_name, may_be_name, read_labels
from ..transcript.times import clock_seconds, frame_rate
from ..transcript.transcript import Transcript
from .caption_markup import read_captions


class StampLayout(NamedTuple):
    """One way to write a stamp.

    Attributes:
        pattern: A whole line, with the groups `start` and, if it has them, `end`, `name`, `text`.
        share: How much of a file's lines must fit, since prose may too. 0 if none would.
        exact: Whether speakers named in it come from a meeting tool, and not from a diariser.
    """

    pattern: re.Pattern[str]
    share: float = 0
    exact: bool = True


_CLOCK = r"\d{1,3}[:;：]\d\d?(?:[:;：]\d\d?){0,2}(?:\.\d{1,6}|,\d{3}(?!\d|:))?"
_SECONDS = r"\d{1,8}(?:\.\d{1,16}(?:m?s)?|m?s)"
_PARTS = {
    "START": f"(?P<start>{_CLOCK}|{_SECONDS})",
    "END": f"(?P<end>{_CLOCK}|{_SECONDS})",
    "CLOCK": rf"(?=\d+.[0-5０-５]\d)(?P<start>{_CLOCK})(?: [AP]M)?",  # 3:2 is a score
    "OPEN": r"[\[［(（【]",
    "CLOSE": r"[\]］)）】]",
    "NAME": r"(?P<name>[^\s:：。、][^:：。、]{0,63}?)",
    "TEXT": r"(?P<text>.*)",
}


def _layout(pattern: str, share: float = 0, exact: bool = True) -> StampLayout:
    filled = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], pattern)
    return StampLayout(re.compile(filled.replace("NUMBERED", NUMBERED)), share, exact)


LAYOUTS = {
    "consoles, older Teams": _layout(r"(?:Transcript: )?OPEN? *START *--?> *END ?CLOSE?\s*TEXT"),
    "whole seconds": _layout(r"\[(?P<start>\d{1,8}) ?--?> ?(?P<end>\d{1,8})\]\s*TEXT"),
    "SBV": _layout(r"CLOCK,END"),
    "Premiere": _layout(
        r"OPEN?CLOCK ?[-–~〜～] ?END(?:CLOSE|[\s:：|]|$|(?=[（【]))[\s:：|]*TEXT", 0.04, False
    ),
    "LRC, typed notes": _layout(r"OPENCLOCK[~〜～]?CLOSE[\s:：]*TEXT"),
    "Google Meet, YouTube's panel": _layout(r"CLOCK", exact=False),
    "the panel, read aloud": _layout(r"(?P<start>\d+(?::\d\d)+)(?:\d+ (?:時間|分|秒) ?)+TEXT"),
    "minutes": _layout(r"NAME ?OPENCLOCKCLOSE(?:[:：]\s*TEXT)?", 0.02),
    "name and range": _layout(
        r"NAME[:：]?\s*(?:OPEN|\s(?=\d+:))START ?-?-?[-–~>] ?ENDCLOSE?(?:[\s:：]+TEXT)?", 0.1
    ),
    "Teams, Zoom, Notta": _layout(r"NAME\s+CLOCK", 0.05),
    "time, then name or text": _layout(
        r"CLOCK(?:\s+|：|(?=[（【]))(?:[-–|] )?(?:(?P<name>NUMBERED)\s+(?![:：]))?TEXT", 0.1, False
    ),
    "name, time and text": _layout(r"NAME[:：] ?OPENCLOCKCLOSE\s*TEXT", 0.1),
    "printed seconds": _layout(r"OPEN?START(?: ?[-–~,] ?|\s+)END(?:CLOSE|\s)[\s:]*TEXT", 0.5),
    "Notta on one line": _layout(r"NAME\s+OPEN?CLOCKCLOSE?\s+TEXT", 0.5, False),
}
_ANY_TIME = re.compile(r"[:;：.](?<=\d.)\d|>(?<=->) *\d")
# Prose: a number that a particle follows, and the round times of a day's schedule.
_IN_A_SENTENCE = re.compile(
    r"[^\[(（【]{0,80}?\d\s+(?:[にのをへ]|から|まで|[はもでとが](?![ぁ-ゖ]))"
)
_ROUND_HOUR = re.compile(r"(?:0?[6-9]|1\d|2[0-3])[:：][0-5][05]")
_UNREAD_STAMP = re.compile(r"(?:[^。、]{0,40}[\s\[(（【])?\d+:\d\d(?::\d\d)?(?![\dぁ-ゖ]| [ぁ-ゖ])")
_BROKEN_STAMP = re.compile(r"\[[\d:.]{5,16} -->")
_READ_ALOUD = re.compile(r"(?m)(?<=:\d\d)\n(?=(?:\d+ (?:時間|分|秒) ?)+$)")  # joins it to its stamp
_STATED_UNIT = re.compile(r"\d(?:[:;：]\d\d?|m?s\b)")
_LRC_REFRAIN = re.compile(r"(?m)^((?:\[\d+:\d\d\.\d+\]){2,30})(?!\[\d)(.*)")
# What tools write between the speech: LRC's tags, consoles' messages, headings and notices.
_NOTICE = re.compile(
    r"\[[a-z]{2,6}:[^\]]*\]|(?:whisper|ggml|output|system)_\w+ ?:.*|main: [a-zW].*"
    r"|Detect\w+ language.*|\S+\.py:\d+: \w*Warning: .*|warnings\.warn\(.*|#+ .*"
    r"|(?:[^\]：。、]{0,70}(?:\s|が|より後に))?"
    r"(?:文字起こし[をが](?:開始|停止|終了)しました。?|(?:started|stopped) transcription)"
    r"|(?:(?:Transcription|Meeting) ended after|This editable transcript"
    r"|この編集可能な文字起こし).*"
)
_SPEECH = re.compile(r"[。？！]|[ぁ-ゖ]$|.{60}|^[^:：]+[:：].*[ぁ-ゖ]")
_MARKDOWN = re.compile(r"\*\*|^#+ (?=.*(?:\d:\d|。|[:：]\**$))|^[-*_]{3,}$", re.MULTILINE)
_SURE = 0.05  # layouts with a smaller `share` are read beside any other
_NEARLY_ALL = 0.6  # of the blocks; the rest may be notes or a speaker's further paragraphs
_DAY = 86_400


def stamp_of(
    line: str, layouts: Iterable[StampLayout]
) -> tuple[StampLayout, dict[str, str]] | None:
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
    if titles := [title for title in titles if title[0] == "#" or not _NOTICE.fullmatch(title)]:
        warn(f"left out as a title: {' / '.join(titles)!r:.200}. --from text keeps every line.")


def live_layouts(line: str) -> list[StampLayout]:
    """The layouts of a stream, if this line of it is a stamp. A name in it must look like one."""
    layout, fields = stamp_of(line, LAYOUTS.values()) or (None, {})
    name = _unbracketed(fields.get("name", ""))
    if layout is None or (layout.share and name and not looks_like_name(name)):
        return []
    return [layout, *(other for other in LAYOUTS.values() if other.share < _SURE)]


def _without_markdown(text: str) -> str:
    """Chat models write transcripts in it. Headings keep their mark, unless they are stamps."""
    return _MARKDOWN.sub("", text) if text.count("\n**") + text.count("** ") > 2 else text


def _lines(text: str) -> list[str]:
    text = _READ_ALOUD.sub("", text) if " 秒" in text else text
    return [line.strip() for line in _without_markdown(text).split("\n")]


def _layouts_of(lines: Sequence[str]) -> list[StampLayout]:
    """The layout that most lines fit, and after it those that cannot be prose. Or none."""
    filled = [line for line in lines if line]
    lines = [line for line in filled if not _NOTICE.fullmatch(line)]
    fitting: dict[StampLayout, list[dict[str, str]]] = {}
    for line in lines:
        if (stamp := stamp_of(line, LAYOUTS.values())) and not _IN_A_SENTENCE.match(line):
            fitting.setdefault(stamp[0], []).append(stamp[1])
    for layout, stamps in sorted(fitting.items(), key=lambda pair: -len(pair[1])):
        opens = any(stamp_of(line, [layout]) for line in lines[: 1 if layout.share else 3])
        telling = layout.share <= 0.1 or re.fullmatch(NUMBERED, stamps[0].get("name", ""))
        enough = len(stamps) >= layout.share * len(lines) and (stamps[1:] or (opens and telling))
        if enough and not all(map(_is_appointment, stamps)):
            chosen = [layout, *(o for o in fitting if _goes_with(o, len(fitting[o]), layout))]
            found = (stamp_of(line, chosen) for line in filled)
            if any(not stamp or stamp[1].get("text") for stamp in found):
                return chosen
    return []


def _is_appointment(stamp: dict[str, str]) -> bool:
    name = stamp.get("name")
    return bool(_ROUND_HOUR.fullmatch(stamp["start"])) and not (name and looks_like_name(name))


def _goes_with(other: StampLayout, count: int, layout: StampLayout) -> bool:
    """Where stamps open with a name, a time alone on a line is one that somebody said."""
    if other.pattern.groups == 1 and layout.pattern.groupindex.get("name") == 1:
        return count > 4
    return other.share < (0.5 if count > 4 else _SURE)


def is_timed_text(text: str) -> bool:
    return bool(_ANY_TIME.search(text) and _layouts_of(_lines(text)))


def blocks(
    lines: Iterable[str], layouts: Collection[StampLayout], rate: int = 30, *, live: bool = False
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
            start = clock_seconds(fields["start"], rate)
            end = clock_seconds(fields["end"], rate) if "end" in fields else None
            if (head.start or 0) - start > _DAY * 0.9 and end is None:  # past midnight
                start += _DAY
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


def _are_names(names: list[str]) -> bool:
    distinct = set(names)
    recur = 2 * len(distinct) <= len(names)
    return bool(names) and (recur or 2 * sum(map(looks_like_name, distinct)) >= len(distinct))


def _named_below(found: list[Piece]) -> list[Piece] | None:
    """The blocks with their speakers, if it is this file's way to open a block with a name."""
    named = list(map(with_name_line, found))
    names = [new.speaker or "" for new, old in zip(named, found, strict=True) if new is not old]
    return named if len(names) >= _NEARLY_ALL * len(found) and _are_names(names) else None


def _named_above(found: list[Piece]) -> list[Piece] | None:
    """The same, if every stamp has a name above it. The first block is what precedes them all."""
    texts, _, names = zip(*(block.text.rpartition("\n") for block in found[:-1]), strict=True)
    if (
        len(names) < 2
        or not all([*texts[1:], *map(may_be_name, names)])
        or not _are_names([*names])
    ):
        return None
    rows = zip(found, [*texts, found[-1].text], [None, *map(_unbracketed, names)], strict=True)
    return [block._replace(text=text, speaker=block.speaker or name) for block, text, name in rows]


def read_timed_text(text: str) -> list[Draft]:
    text, refrains = _LRC_REFRAIN.subn(lambda line: line[1].replace("]", f"]{line[2]}\n"), text)
    lines = _lines(text)
    if not (layouts := _layouts_of(lines)):
        raise InputError("no line has a time stamp such as [00:01] or 00:00.000 --> 00:02.000.")
    found = list(blocks(lines, layouts, frame_rate(text)))
    subtitles = layouts[0] is LAYOUTS["SBV"]
    above, *found = (not subtitles and _named_above(found)) or found
    opening, headings = above.text.splitlines(), filter(re.compile("#+ ").match, lines)
    warn_of_titles([*filter(is_title, opening), *headings])
    found = [block for block in found if block.text]
    _warn_of_stamps(line for block in found for line in block.text.split("\n"))
    found = (not subtitles and _named_below(found)) or found
    exact = layouts[0].exact or not any(block.speaker for block in found)
    speech = Piece("\n".join(line for line in opening if not is_title(line)))
    draft = read_captions([speech, *(in_time_order(found) if refrains else found)], repeats=False)
    return [
        draft._replace(
            per_second=1 if _STATED_UNIT.search(text) else None,
            exact_speakers=exact and draft.exact_speakers,
            keep_spaces=subtitles and draft.keep_spaces,
        )
    ]


def _warn_of_stamps(speech: Iterable[str]) -> None:
    stamped = list(filter(_UNREAD_STAMP.match, speech))
    if len(stamped) > 1:
        warn(
            f"{len(stamped)} lines such as {stamped[0][:40]!r} keep their times as text. "
            "Write them like [00:01:05] text."
        )


def read_plain(text: str) -> list[Draft] | list[Transcript]:
    """Text with no stamps. Its paragraphs may open with a line that names the speaker."""
    if (bare := _without_markdown(text)) != text:
        warn_of_titles(re.findall(r"(?m)^#+ .*", bare))
        text = re.sub(r"(?m)^#+ .*", "", bare)
    _warn_of_stamps(text.split("\n") if _ANY_TIME.search(text) else ())
    paragraphs = [Piece(part.strip()) for part in re.split(r"\n\s*\n", text) if part.strip()]
    named = len(paragraphs) > 1 and _named_below(paragraphs)
    return [read_labels(named)] if named else [from_text(text)]
