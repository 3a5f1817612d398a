"""SRT and WebVTT."""

import re
from html import escape

from .caps import Caps
from .cues import make_cues
from .plain import clock
from .talk import Talk

# SRT has no escapes, so what a player would take for markup or for a time becomes full-width.
_SRT_MARKUP = re.compile(r"<(?=[A-Za-z/])|(?<=--)>|\{(?=\\|[A-Za-z]:)")
_FULL_WIDTH = {"<": "＜", ">": "＞", "{": "｛"}


def write_srt(talk: Talk, caps: Caps) -> str:
    return "".join(
        f"{number}\n{clock(cue.start, ',')} --> {clock(cue.end, ',')}\n"
        f"{_SRT_MARKUP.sub(lambda match: _FULL_WIDTH[match[0]], cue.text)}\n\n"
        for number, cue in enumerate(make_cues(talk, caps), 1)
    )


def write_vtt(talk: Talk, caps: Caps) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in make_cues(talk, caps):
        voice = f"<v {escape(cue.speaker, False)}>" if cue.speaker else ""
        times = f"{clock(cue.start)} --> {clock(cue.end)}"
        blocks.append(f"{times}\n{voice}{escape(cue.text, False)}\n\n")
    return "".join(blocks)
