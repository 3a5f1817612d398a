"""Sentences from live speech, by running the usual pipeline over its latest stretch."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from spacy.attrs import SENT_START

from ..doc.constraints import MAX_QUOTATION
from ..errors import InputError
from ..models.boundary_model import FORBIDDEN, FORCED, FREE
from ..models.gap_evidence import LONG_SILENCE
from ..models.svm.decoder import MAX_SENTENCE_WORDS
from ..models.words import REACH_BACK
from ..pipeline.loading import Pipeline, detector_of, pipeline_for, punctuator_for
from ..transcript.transcript import Transcript
from .options import Settings
from .result import in_order, read_result
from .sentence import Sentence
from .stream_input import StreamInput
from .stream_reading import Reading
from .stream_timing import NextRun

# How many words at the start of the buffer Sudachi may read wrongly, for want of those before.
_MISREAD = 6
# Only endless marks, which are no words and so never fill a sentence, make a buffer this long.
MAX_BUFFER = 100_000


class Stream:
    """Feed it text or timed words as they come. A sentence that it returns is never revised.

    The options are those of `split`. Give each talk, and each thread, a stream of its own.
    """

    def __init__(
        self,
        *,
        nlp: Pipeline = None,
        threshold: float | None = None,
        strong_clauses: bool = False,
        punctuate: bool = False,
        drop_fillers: bool = False,
        marks: str | None = None,
    ) -> None:
        self._settings = Settings(nlp, threshold, strong_clauses, punctuate, drop_fillers, marks)
        nlp = pipeline_for(nlp)
        detector = detector_of(nlp)
        context = detector.context_in(nlp)
        if context is None:
            raise InputError(
                "This pipeline weighs a whole talk at once, so it cannot stream. Use the bundled "
                "one, or one trained with svm.cfg."
            )
        if detector.overwrite:
            raise InputError(f"'{detector.name}' cannot stream with overwrite on. Turn it off.")
        self._behind, self._ahead = context.behind, max(context.ahead, 1)
        if punctuate:
            self._ahead = max(self._ahead, punctuator_for(nlp).trained.commas.context.ahead)
        self._trusts_stops = (marks or detector.marks) == "trust"
        self._reset()

    def _reset(self) -> None:
        self._input = StreamInput()
        self._next = NextRun.after(0)
        self._emitted = 0  # where the open sentence starts
        self._anchor = 0  # the boundary that the decoder counts from

    @property
    def pending(self) -> str:
        """The speech that is in no returned sentence yet, before marks and fillers are edited."""
        return self._input.text_from(self._emitted).strip()

    def feed(self, speech: str | Transcript | Iterable[Any]) -> list[Sentence]:
        """Take the next text, words (as for `from_words`) or Transcript, and return the sentences
        that are now certain."""
        if not self._input.add(speech) and not self._is_due():
            return []
        found, buffer = self._run(final=False), self._input.buffer
        if len(buffer) > MAX_BUFFER:
            found += self._run(final=True)
            buffer.forget(self._emitted)
        return found

    def silence(self, seconds: float) -> list[Sentence]:
        """Report that nothing has been said for `seconds` since the last speech that was fed.

        From 10 seconds up this ends the open sentence, and returns all that was pending.
        """
        if not isinstance(seconds, Real) or not seconds >= 0:
            raise InputError(f"silence takes a number of seconds, not {seconds!r:.40}.")
        if seconds < LONG_SILENCE:
            return []
        self._input.drain()
        return self._run(final=True)

    def flush(self) -> list[Sentence]:
        """End the talk and return the rest. The stream is then ready for another."""
        found = self.silence(LONG_SILENCE)
        self._reset()
        return found

    def _is_due(self) -> bool:
        text = self._input.raw_from(self._next.first)
        return self._next.is_due(text, self._ahead, at_stops=self._trusts_stops)

    def _run(self, *, final: bool) -> list[Sentence]:
        self._input.catch_up()
        buffer, settings = self._input.buffer, self._settings
        if buffer.end == self._emitted:
            return []
        nlp, exact = pipeline_for(settings.nlp), self._input.only_text
        reading = Reading(nlp, buffer, self._ahead, exact=exact)
        if reading.splits_a_token(self._emitted):  # later text has joined a word that is out
            buffer.forget(self._emitted)
            return self._run(final=final)
        self._preset(reading)
        reading.doc = settings.detect(nlp, reading.doc)
        # These options read the words after a boundary to write the sentence before it.
        reads_on = settings.punctuate or settings.drop_fillers or settings.strong_clauses
        starts, self._next = reading.certain(
            self._emitted, at_turns=not (exact and reads_on), at_stops=self._trusts_stops
        )
        if final:
            starts, self._next = [buffer.end], NextRun.after(buffer.end)
        found = []
        if starts:
            result = read_result(nlp, reading.doc, reading.speech, settings)
            result = in_order(result, reading.transcript, reading.backchannels, settings)
            for sentence in result.sentences:
                if self._emitted <= sentence.start_char + buffer.base < starts[-1]:
                    found.append(self._input.placed(sentence))
            self._move_on(reading.words, [self._emitted, *starts])
        return found

    def _preset(self, reading: Reading) -> None:
        """Fix the gaps in the sentences that are out."""
        values = np.where(reading.tokens < self._emitted, FORBIDDEN, FREE).astype(np.int64)
        values[0] = values[reading.tokens.searchsorted(self._anchor) :][:1] = FORCED
        reading.doc.from_array([SENT_START], values.view(np.uint64))  # type: ignore[arg-type]

    def _move_on(self, words: np.ndarray, edges: list[int]) -> None:
        """Note that the sentences between `edges` are out, and forget what no later one needs."""
        # The decoder makes a cut at the cap on length afterwards, and does not count from it.
        capped = np.diff(words.searchsorted(edges[-2:]))[0] == MAX_SENTENCE_WORDS
        self._anchor, self._emitted = edges[-2 if capped else -1], edges[-1]
        self._input.released(self._emitted)
        needed = min(
            words.searchsorted(self._emitted) - self._behind,
            words.searchsorted(self._anchor) - REACH_BACK,
            words.searchsorted(self._emitted - MAX_QUOTATION),
        )
        if needed > _MISREAD:
            self._input.buffer.forget(int(words[needed - _MISREAD]))
