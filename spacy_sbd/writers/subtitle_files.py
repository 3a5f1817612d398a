"""SRT and WebVTT."""

import re
from datetime import timedelta
from html import escape

import srt

from ..splitting.result import SplitResult
from .format_table import SubtitleLimits
from .subtitle_layout import make_cues
from .text import clock

# SRT has no escapes, so what a player would take for markup or for a time becomes full-width.
_SRT_MARKUP = re.compile(r"<(?=[A-Za-z/])|(?<=--)>|\{(?=\\|[A-Za-z]:)")
_FULL_WIDTH = {"<": "＜", ">": "＞", "{": "｛"}


def write_srt(talk: SplitResult, caps: SubtitleLimits) -> str:
    blocks: list[srt.Subtitle] = []
    for cue in make_cues(talk, caps):
        start, end = (timedelta(milliseconds=round(1000 * time)) for time in (cue.start, cue.end))
        text = _SRT_MARKUP.sub(lambda match: _FULL_WIDTH[match[0]], cue.text)
        blocks.append(srt.Subtitle(len(blocks) + 1, start, end, text))
    return srt.compose(blocks, reindex=False)


def write_vtt(talk: SplitResult, caps: SubtitleLimits) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in make_cues(talk, caps):
        voice = f"<v {escape(cue.speaker, False)}>" if cue.speaker else ""
        times = f"{clock(cue.start)} --> {clock(cue.end)}"
        blocks.append(f"{times}\n{voice}{escape(cue.text, False)}\n\n")
    return "".join(blocks)
