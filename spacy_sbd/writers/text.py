"""Text and JSON Lines."""

from collections.abc import Iterable

from ..files import json_lines
from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence


def text_lines(sentences: Iterable[Sentence]) -> str:
    return "".join([f"{sentence.text}\n" for sentence in sentences])


def write_text(results: list[SplitResult]) -> str:
    return "".join(text_lines(result.sentences) for result in results)


def write_jsonl(results: list[SplitResult]) -> str:
    return "".join(json_lines(result.sentences) for result in results)


def clock(seconds: float) -> str:
    """As in 01:02:03.450."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"
