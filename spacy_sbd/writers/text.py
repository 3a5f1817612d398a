"""Text, JSON Lines and minutes."""

from collections.abc import Iterable
from itertools import groupby

from ..files import json_lines
from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence


def text_lines(sentences: Iterable[Sentence]) -> str:
    return "".join([f"{sentence.text}\n" for sentence in sentences])


def write_text(talks: list[SplitResult]) -> str:
    return "".join(text_lines(talk.sentences) for talk in talks)


def write_jsonl(talks: list[SplitResult]) -> str:
    return "".join(json_lines(talk.sentences) for talk in talks)


def write_minutes(talks: list[SplitResult]) -> str:
    """A paragraph for each turn, under a line with its speaker and time."""
    lines = []
    for talk in talks:
        if len(talks) > 1:
            lines += [f"# {talk.name}", ""]
        for speaker, run in groupby(talk.sentences, lambda sentence: sentence.speaker):
            turn = list(run)
            time = None if turn[0].start is None else f"[{clock(turn[0].start)[:-4]}]"
            if head := " ".join(filter(None, (speaker, time))):
                lines.append(head)
            lines += ["".join(map(_in_paragraph, turn)).rstrip(), ""]
    return "".join(f"{line}\n" for line in lines)


def _in_paragraph(sentence: Sentence) -> str:
    return sentence.text + " " * sentence.text[-1].isascii()


def clock(seconds: float) -> str:
    """As in 01:02:03.450."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"
