"""Sentences from live speech, by running the usual pipeline over its latest stretch."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from ..doc.batch import word_table
from ..doc.constraints import MAX_QUOTATION, pair_brackets
from ..doc.from_transcript import to_doc
from ..errors import InputError
from ..japanese.lexicon import LENGTH, TRAITS
from ..japanese.roles import Trait
from ..models.boundary_model import FORBIDDEN, FORCED, FREE
from ..models.svm.decoder import MAX_SENTENCE_WORDS
from ..models.words import REACH_BACK
from ..pipeline.loading import Pipeline, detector_of, pipeline_for
from ..readers.objects import from_segments, from_words, is_segment
from ..transcript.plain_text import TextCleaner
from ..transcript.transcript import Break, Transcript
from .options import Settings
from .result import not_before, read_result
from .sentence import Sentence
from .stream_buffer import StreamBuffer

# How many words from an end of the text Sudachi may still change its mind.
_UNSETTLED = 6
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
    ) -> None:
        self._settings = Settings(nlp, threshold, strong_clauses, punctuate, drop_fillers)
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
        self._behind, self._ahead = (words + _UNSETTLED for words in context)
        self._rescore_share = detector.rescore_share
        self._cleaner = TextCleaner()
        self._reset()

    def _reset(self) -> None:
        self._buffer = StreamBuffer()
        self._last_word: list[Any] = []
        self._seen = 0  # how far the last run read
        self._settled = 0  # gaps up to here are decided
        self._emitted = 0  # where the open sentence starts
        self._anchor = 0  # the boundary that the decoder counts from
        self._latest_start = 0.0

    def feed(self, speech: str | Transcript | Iterable[Any]) -> list[Sentence]:
        """Take the next text, words (as for `from_words`) or Transcript, and return the sentences
        that are now certain."""
        buffer = self._buffer
        if isinstance(speech, str):
            self._last_word = []
            buffer.add_pieces(self._cleaner.feed(speech))
        elif isinstance(speech, Transcript):
            self._add_segments(speech)
        else:
            self._add_words(speech)
        if buffer.end - self._seen <= len(buffer) * self._rescore_share:
            return []
        found = self._run(final=False)
        if len(buffer) > MAX_BUFFER:
            found += self._run(final=True)
            self._buffer = StreamBuffer(self._emitted)
            self._anchor = self._settled = self._emitted
            self._last_word = []
        return found

    def flush(self) -> list[Sentence]:
        """End the talk and return the rest. The stream is then ready for another."""
        self._buffer.add_pieces(self._cleaner.flush())
        found = self._run(final=True) if len(self._buffer) else []
        self._reset()
        return found

    def _add_segments(self, segments: Transcript) -> None:
        buffer, self._last_word = self._buffer, []
        buffer.add_pieces(self._cleaner.flush())
        seam = buffer.last_character + segments.text[:1]
        if len(seam) == 2 and seam.isascii() and seam[1].isalnum():
            buffer.add_space()
        buffer.add(segments, Break.SEGMENT.value)

    def _add_words(self, speech: Any) -> None:
        if isinstance(speech, Mapping | bytes) or not isinstance(speech, Iterable):
            raise InputError(
                f"feed takes text, a list of words or a Transcript, not {type(speech).__name__}."
            )
        words = list(speech)
        if words and is_segment(words[0]):
            self._add_segments(from_segments(words))
            return
        # The word before decides whether a space is needed, and takes a mark that closes it.
        joined = from_words([*self._last_word, *words])
        skip = len(from_words(self._last_word).text) if self._last_word else 0
        if not self._last_word:
            self._buffer.add_pieces(self._cleaner.flush())
        if len(joined.text) > skip:
            self._buffer.add(joined.slice(skip, len(joined.text)))
            self._last_word = words[-1:]

    def _run(self, *, final: bool) -> list[Sentence]:
        buffer, base = self._buffer, self._buffer.base
        nlp, transcript = pipeline_for(self._settings.nlp), buffer.transcript()
        doc = to_doc(nlp, transcript)
        offsets = doc.to_array(IDX).astype(np.int64) + base
        self._preset(doc, offsets)
        doc = self._settings.detect(nlp, doc)
        words, horizon = _read_ahead(doc, base, self._ahead)
        self._seen, self._settled = buffer.end, max(self._settled, horizon)
        starts = offsets[doc.to_array(SENT_START) == 1]
        starts = starts[(starts > self._emitted) & (starts <= self._settled)]
        edges = [self._emitted, *([buffer.end] if final else starts.tolist())]
        found = []
        if len(edges) > 1:
            for sentence in read_result(nlp, doc, transcript, self._settings).sentences:
                if edges[0] <= sentence.start_char + base < edges[-1]:
                    found.append(self._placed(sentence, base))
            # The decoder makes a cut at the cap on length afterwards, and does not count from it.
            capped = np.diff(words.searchsorted(edges[-2:]))[0] == MAX_SENTENCE_WORDS
            self._anchor, self._emitted = edges[-2 if capped else -1], edges[-1]
        needed = min(
            words.searchsorted(self._settled) - self._behind,
            words.searchsorted(self._anchor) - REACH_BACK - _UNSETTLED,
            words.searchsorted(self._settled - MAX_QUOTATION) - _UNSETTLED,
        )
        if needed > 0:
            buffer.forget(int(words[needed]))
        return found

    def _preset(self, doc: Doc, offsets: np.ndarray) -> None:
        """Fix the gaps that earlier runs have decided."""
        values = np.where(offsets <= self._settled, FORBIDDEN, FREE).astype(np.int64)
        values[offsets == self._emitted] = FREE
        values[0] = values[offsets == self._anchor] = FORCED
        doc.from_array([SENT_START], values.view(np.uint64))  # type: ignore[arg-type]

    def _placed(self, sentence: Sentence, base: int) -> Sentence:
        sentence = not_before(sentence, self._latest_start)
        self._latest_start = sentence.start or self._latest_start
        return replace(
            sentence, start_char=sentence.start_char + base, end_char=sentence.end_char + base
        )


def _read_ahead(doc: Doc, base: int, ahead: int) -> tuple[np.ndarray, int]:
    """The offsets of the spoken words, and the last offset that no later text can affect."""
    table = word_table(doc)
    lengths, traits = table[:, LENGTH].astype(np.int64), table[:, TRAITS]
    offsets = lengths.cumsum() - lengths + base
    words = offsets[traits & Trait.SILENT.value == 0]
    if len(words) < ahead:
        return words, base
    trusted = int(words[-_UNSETTLED])
    _, opened = pair_brackets(offsets[offsets < trusted], traits[offsets < trusted])
    may_close = [offset for offset in opened if trusted - offset <= MAX_QUOTATION]
    return words, min([int(words[-ahead]), *may_close])
