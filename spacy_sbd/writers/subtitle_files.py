"""SRT and WebVTT."""

import re
from datetime import timedelta
from html import escape

import srt

from ..splitting.result import SplitResult
from .format_table import Layout
from .subtitle_cues import make_cues
from .text import clock

# SRT has no escapes, so what a player would take for markup or for a time becomes full-width.
_SRT_MARKUP = re.compile(r"<(?=[A-Za-z/])|(?<=--)>|\{(?=\\|[A-Za-z]:)")
_FULL_WIDTH = {"<": "＜", ">": "＞", "{": "｛"}


def write_srt(result: SplitResult, layout: Layout) -> str:
    blocks: list[srt.Subtitle] = []
    for cue in make_cues(result, layout):
        start, end = (timedelta(0, cue.start), timedelta(0, cue.end))
        text = _SRT_MARKUP.sub(lambda match: _FULL_WIDTH[match[0]], cue.text)
        blocks.append(srt.Subtitle(len(blocks) + 1, start, end, text))
    return srt.compose(blocks, reindex=False, strict=False)


def write_vtt(result: SplitResult, layout: Layout) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in make_cues(result, layout):
        lines = [escape(line, False) for line in cue.lines]
        voices = [f"<v {escape(name, False)}>" if name else "" for name in cue.speakers]
        text = voices[0] + "\n".join(lines)
        if len(set(voices)) > 1:
            pairs = zip(voices, lines, strict=True)
            text = "\n".join(f"{voice}{line}</v>" if voice else line for voice, line in pairs)
        times = f"{clock(cue.start)} --> {clock(cue.end)}"
        blocks.append(f"{times}\n{text}\n\n")
    return "".join(blocks)
