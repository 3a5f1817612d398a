"""What a stream is fed, on its way into the buffer."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..models.gap_evidence import LONG_SILENCE
from ..readers.objects import from_segments, from_words, has_own_space, is_segment, read_word
from ..transcript.plain_text import TextCleaner
from ..transcript.transcript import Transcript
from .sentence import Sentence
from .stream_buffer import StreamBuffer

# The words before new ones show how they are spaced and how fast they are said, and take a mark
# that closes them.
_WORDS_BEFORE = 12


class StreamInput:
    """Cleans text as it comes. Words wait for `catch_up`, since one costs as much to read as ten.

    Attributes:
        only_text: Whether nothing but strings has been fed.
    """

    def __init__(self) -> None:
        self.buffer = StreamBuffer()
        self.only_text = True
        self._cleaner = TextCleaner()
        self._traced = 0  # where the cleaner's `places` start
        self._words: list[Any] = []
        self._last_words: list[Any] = []
        self._last_text = ""  # of `_last_words`
        self._waiting = ""  # the text of `_words`
        self._last_start = math.inf

    def add(self, speech: Any) -> bool:
        """Take what `Stream.feed` takes. Returns whether it may hold a sure start of a sentence."""
        if isinstance(speech, str):
            self._end_words()
            return self.buffer.add_pieces(self._cleaner.feed(speech))
        if not isinstance(speech, Transcript):
            if isinstance(speech, Mapping | bytes) or not isinstance(speech, Iterable):
                kind = type(speech).__name__
                raise InputError(f"feed takes text, a list of words or a Transcript, not {kind}.")
            items = list(speech)
            if not (items and is_segment(items[0])):
                return self._add_words(items)
            speech = from_segments(items)
        self.only_text = False
        self.drain()
        return self.buffer.add_segments(speech)

    def _add_words(self, items: list[Any]) -> bool:
        silence = False
        for word, text, start, end in list(map(read_word, items)):
            if not (self._words or self._last_words):
                self.only_text, silence = False, True
                self.drain()
            self._words.append(word)
            self._waiting += text or " "
            # A recogniser may hide a silence in the word on either side of it.
            silence |= (end or start or 0.0) - self._last_start >= LONG_SILENCE
            self._last_start = self._last_start if start is None else start
        return silence

    def catch_up(self) -> None:
        """Move the waiting words into the buffer."""
        if not self._words:
            return
        known = [*self._last_words, *self._words]
        joined = from_words(known)
        if not self._last_words:
            self.buffer.separate(joined.text)
        self.buffer.add(self._new_part(joined))
        self._last_words, self._last_text, self._words, self._waiting = known, joined.text, [], ""
        if len(known) > 4 * _WORDS_BEFORE:
            spaced = [word for word in known[:-_WORDS_BEFORE] if has_own_space(word)]
            self._last_words = [*spaced[-1:], *known[-_WORDS_BEFORE:]]
            self._last_text = from_words(self._last_words).text

    def _new_part(self, joined: Transcript) -> Transcript:
        """What the waiting words add, given them joined to the last ones."""
        skip = len(self._last_text)
        if not joined.text.startswith(self._last_text):  # they change how the last are spaced
            visible = [at for at, character in enumerate(joined.text, 1) if character != " "]
            skip = [0, *visible][min(skip - self._last_text.count(" "), len(visible))]
        return joined.slice(skip, len(joined.text))

    def _end_words(self) -> None:
        self.catch_up()
        self._last_words, self._last_text = [], ""

    def drain(self) -> None:
        """Move all that has been fed into the buffer."""
        self._end_words()
        self.buffer.add_pieces(self._cleaner.flush())

    def text_from(self, offset: int) -> str:
        """The speech from `offset` on, with what has not reached the buffer."""
        words = ""
        if self._words:
            words = self._new_part(from_words([*self._last_words, *self._words])).text
        return self.buffer.text_from(offset) + words + self._cleaner.held

    def raw_from(self, offset: int) -> str:
        """Much the same as `text_from`, and far quicker."""
        return self.buffer.text_from(offset) + self._waiting

    def placed(self, sentence: Sentence) -> Sentence:
        """A sentence of the buffer, with its offsets in the talk, or in the strings fed."""
        start, end = sentence.start_char + self.buffer.base, sentence.end_char + self.buffer.base
        if self.only_text:
            places = self._cleaner.places
            start, end = places[start - self._traced], places[end - 1 - self._traced] + 1
        return replace(sentence, start_char=start, end_char=end)

    def released(self, offset: int) -> None:
        """Note that no sentence before `offset` is still to be placed."""
        del self._cleaner.places[: offset - self._traced if self.only_text else None]
        self._traced = offset
