"""`spacy-sbd split --stream`."""

import codecs
import re
import sys
from collections.abc import Iterator

from ..errors import InputError
from ..files import json_lines
from ..splitting.options import Settings
from ..splitting.stream import Stream
from ..writers.format_table import Writer
from ..writers.text import text_lines

_WRITERS = {"text": text_lines, "jsonl": json_lines}
_STRUCTURED = re.compile(r'\s*(?:\[?\s*\{\s*(?:"|$)|WEBVTT|\d+\s+[\d:,.]+ -->)')


def run_stream(format: Writer, settings: Settings) -> None:
    if format.name not in _WRITERS:
        raise InputError(f"--stream writes text or jsonl, not {format.name}.")
    write, stream = _WRITERS[format.name], Stream(**vars(settings))
    try:
        for chunk in _chunks():
            if sentences := stream.feed(chunk):
                print(write(sentences), end="", flush=True)
    except (KeyboardInterrupt, InputError):  # Ctrl-C is how a live session ends
        print(write(stream.flush()), end="", flush=True)
        raise
    print(write(stream.flush()), end="", flush=True)


def _chunks() -> Iterator[str]:
    """Text as soon as it arrives, without waiting for the end of a line."""
    arrivals = iter(lambda: sys.stdin.buffer.read1(1 << 16), b"")  # type: ignore[union-attr]
    try:
        for number, chunk in enumerate(codecs.iterdecode(arrivals, "utf-8-sig")):
            if number == 0 and _STRUCTURED.match(chunk):
                raise InputError("<stdin>: is JSON or subtitles, and --stream reads plain text.")
            yield chunk
    except UnicodeDecodeError:
        raise InputError("<stdin>: is not UTF-8, which --stream needs. Convert it.") from None
