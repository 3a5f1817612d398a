"""`spacy-sbd split --stream`."""

import codecs
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError, naming
from ..files import json_lines
from ..readers.dispatch import JSON_FORMATS, read_bytes
from ..readers.live import read_live
from ..splitting.options import Settings
from ..splitting.stream import Stream
from ..writers.format_table import Writer
from ..writers.text import text_lines

_WRITERS = {"text": text_lines, "jsonl": json_lines}


def run_stream(format: Writer, settings: Settings, reading: dict[str, Any]) -> None:
    """Print sentences until standard input ends. `reading` has the options of `read_all`."""
    if format.name not in _WRITERS:
        raise InputError(f"--stream writes text or jsonl, not {format.name}.")
    read_bytes(b"", source="<stdin>", **reading)  # checks the options
    name = (reading["format"] or "").lower() or None
    if name not in (None, "text", "timed-text", "whisper-log", *JSON_FORMATS):
        raise InputError(f"--stream reads plain text, timed text or JSON Lines, not {name}.")
    write, stream = _WRITERS[format.name], Stream(**vars(settings))
    with _Input(reading["encoding"] or "utf-8-sig").until_signal() as chunks:
        try:
            with naming("<stdin>"):
                for item in read_live(chunks, name, reading["time_unit"]):
                    found = stream.silence(item) if isinstance(item, float) else stream.feed(item)
                    if found:
                        print(write(found), end="", flush=True)
        finally:
            print(write(stream.flush()), end="", flush=True)


class _Input:
    """Standard input, which Ctrl-C or SIGTERM ends as if it had closed, so that no text is lost."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._signal = 0
        self._waiting = False

    @contextmanager
    def until_signal(self) -> Iterator[Iterator[str]]:
        """The text as it arrives. After a signal, the block is followed by an exit."""
        before = {n: signal.signal(n, self._stop) for n in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield self._text()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
        if self._signal:
            sys.exit(128 + self._signal)

    def _stop(self, number: int, _: object) -> None:
        self._signal = number
        if self._waiting:
            self._waiting = False
            raise EOFError

    def _text(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        try:
            while data := self._arrival():
                yield decoder.decode(data)
            yield decoder.decode(b"", final=not self._signal)
        except UnicodeError:
            name = "UTF-8" if self._encoding == "utf-8-sig" else self._encoding
            raise InputError(f"is not {name}. Say what it is with --encoding.") from None

    def _arrival(self) -> bytes:
        try:
            self._waiting = True
            data = b"" if self._signal else sys.stdin.buffer.read1(1 << 16)  # type: ignore[union-attr]
            self._waiting = False
        except EOFError:
            return b""
        return data
