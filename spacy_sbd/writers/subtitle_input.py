"""Mends the segments whose times leave no room for subtitles: loops, and hurried ones."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..errors import InputError, warn
from ..transcript.times import pauses_between
from ..transcript.transcript import Break, Transcript
from .marks import columns
from .text import clock

# Seconds for a full-width character: faster than any speech, than lasting speech, and the usual.
FASTEST_CHARACTER, _HURRIED_CHARACTER, _USUAL_CHARACTER = 0.03, 0.08, 0.15


def for_subtitles(transcript: Transcript) -> Transcript:
    """The transcript, which must have times, with segments that can be read.

    A segment that is too short for its words runs on into the silence after it. One that takes no
    time and repeats the one before is a recogniser's loop, and is left out with a warning.
    """
    name = transcript.source or "The text"
    if not transcript.text:
        return transcript
    if transcript.timing == "none":
        raise InputError(
            f"{name}: has no times, and subtitles need them. Give the recogniser's JSON, SRT or "
            "WebVTT output."
        )
    firsts = np.union1d(0, (transcript.breaks & Break.SEGMENT.value).nonzero()[0])
    edges = np.append(firsts, len(transcript.starts))
    lasts = edges[1:] - 1
    texts = [transcript.text[a:b].strip() for a, b in pairwise(transcript.offsets[edges].tolist())]
    starts, ends = transcript.starts[firsts], transcript.ends[lasts]
    said = zip(texts, (transcript.speakers[row] for row in firsts), strict=True)
    looped = ends - starts < FASTEST_CHARACTER * np.diff(transcript.offsets[edges])
    looped &= [False, *(one == other for one, other in pairwise(said))]
    if transcript.timing == "segments":
        lengths = np.array(list(map(columns, texts))) / 2
        needed = np.minimum(starts + _USUAL_CHARACTER * lengths, np.append(starts[1:], np.inf))
        hurried = (ends - starts < _HURRIED_CHARACTER * lengths) & (needed > ends)
        transcript = replace(transcript, ends=transcript.ends.copy())
        transcript.ends[lasts[hurried]] = needed[hurried]
    if not looped.any():
        return transcript
    first = looped.argmax()
    warn(
        f"{name}: {looped.sum()} segments repeat the one before and take no time, so they get no "
        f"cue of their own. The first is {texts[first][:20]} at {clock(starts[first])}."
    )
    rest = transcript.select((~looped).repeat(np.diff(edges)).nonzero()[0])
    return replace(rest, pauses=pauses_between(rest.starts, rest.ends))
