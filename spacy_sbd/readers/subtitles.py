"""SRT, WebVTT and YouTube's json3, parsed into cues.

The libraries pass over what they cannot parse, so the text is checked around them.
"""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..transcript.assembly import Piece, TimedWords, join
from ..transcript.times import Silence, clock_seconds
from ..transcript.transcript import Transcript
from ..transcript.word_alignment import Json
from .caption_markup import Caption, join_cues, without_sounds

_CLOCK = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[,.]\d{1,3})?"
_TIMING = re.compile(rf"^ ?{_CLOCK} ?-[ -] ?> ?\d", re.MULTILINE)
_BROKEN_TIMING = re.compile(rf"^(?:[^\n]{{0,30}}\d ?-+> ?\d|\n\d+\n\d+:\d|{_CLOCK} ?-->).*", re.M)
_VTT_TIMING = re.compile(r" ?(?:\d+:)?\d\d?:[0-5]?\d\.\d{1,3} ?--> ?(?:\d+:)?\d\d?:[0-5]?\d\.\d")
_VTT_NOT_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_LONGEST_NUMBER = 200
_LONG_NUMBER = re.compile(rf"(?<![0-9])[0-9]{{{_LONGEST_NUMBER}}}")


def _tidy(text: str) -> str:
    """Shorten the runs of digits and blanks on which the libraries take quadratic time."""
    if number := _LONG_NUMBER.search(text):
        raise _broken(text, number[0], f"a number of {_LONGEST_NUMBER} digits or more")
    text = re.sub(r"[^\S\n]{2,}|[^\S\n ]", " ", text)
    return re.sub(r"\n(?: ?\n){3,}", "\n\n", text).strip()


def _broken(text: str, found: str, what: str) -> InputError:
    lines = found.strip().split("\n")
    found = next((line for line in lines if not line.isdigit()), lines[0])
    position = text.find(found + "\n") if found + "\n" in text else text.rfind(found)
    place = f"line {text.count(chr(10), 0, position) + 1}: " if position >= 0 else ""
    return InputError(f"{place}{what}: {found[:60]!r}. Mend or remove it.")


def is_srt(text: str) -> bool:
    start = text[:10_000]
    return bool(_TIMING.search(start) or re.match(rf"\s*\d+ *\n{_CLOCK} ?-*>", start))


def read_srt(text: str) -> Transcript:
    import srt

    cues = []
    try:
        for cue in srt.parse(_tidy(text).replace(" \n", "\n").replace("\n ", "\n") + "\n"):
            if broken := _BROKEN_TIMING.search(cue.content):
                raise _broken(text, broken[0].split("\n")[-1], "a broken SRT time line")
            cues.append(Caption(cue.start.total_seconds(), cue.end.total_seconds(), cue.content))
    except srt.SRTParseError as error:
        if error.unmatched_content.strip():
            raise _broken(text, error.unmatched_content, "not the start of an SRT cue") from error
    return join_cues(cues)


def is_vtt(text: str) -> bool:
    return text[:1000].lstrip()[:6].upper() == "WEBVTT"


def read_vtt(text: str) -> Transcript:
    import webvtt

    # A line of one space is part of a cue, unless the next cue follows at once.
    spaced = re.sub(r"\n \n(?=(?:.*\n)?[\d:.]+ ?-->)", "\n\n", _tidy(text))
    blocks: list[str] = []
    for block in re.split(r"\n\n+", re.sub("(?i)^webvtt", "WEBVTT", spaced)):
        lines = block.split("\n")
        timings = [line for line in lines if _VTT_TIMING.match(line) or "-->" in line]
        if not block.strip() or (
            _VTT_NOT_CUE.match(block) and not any(map(_VTT_TIMING.match, lines))
        ):
            continue
        for line in timings:
            if not _VTT_TIMING.match(line):
                raise _broken(text, line, "a broken WebVTT time line")
        if timings:
            blocks.append(block)
        elif blocks and "-->" in blocks[-1].rpartition("\n")[2]:
            blocks[-1] += "\n \n" + block  # an editor has stripped the cue's line of one space
        else:
            raise _broken(text, block, "text outside any WebVTT cue")
    body = "\n\n".join(blocks)
    captions = webvtt.from_string(body if is_vtt(body) else "WEBVTT\n\n" + body).captions
    if len(captions) != sum("-->" in line for line in body.split("\n")):
        raise InputError("some WebVTT cues have impossible times. Mend them in a subtitle editor.")
    return join_cues(
        [
            Caption(clock_seconds(cue.start), clock_seconds(cue.end), cue.raw_text)
            for cue in captions
        ]
    )


def is_json3(record: Json) -> bool:
    events = record.get("events")
    return isinstance(events, list) and any("tStartMs" in event for event in events[:5])


def read_json3(records: Sequence[Json]) -> Transcript:
    events = [event for record in records for event in record["events"] if event.get("segs")]
    by_word = any("tOffsetMs" in seg for event in events for seg in event["segs"])
    parts: list[Piece | TimedWords] = []
    for event in events:
        start, texts = event["tStartMs"], [without_sounds(seg["utf8"]) for seg in event["segs"]]
        if by_word:
            onsets = [start + seg.get("tOffsetMs", 0) for seg in event["segs"]]
            parts.append(TimedWords(texts, onsets, [None] * len(texts)))
        else:
            parts.append(Piece("".join(texts), start, start + event.get("dDurationMs", 0)))
    return join(parts, silence=Silence.ONSETS_ONLY, per_second=1000)
