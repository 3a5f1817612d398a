"""Sentences from live speech, by running the usual pipeline over its latest stretch."""

from collections.abc import Callable, Iterable, Mapping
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
from ..readers.objects import from_segments, from_words, has_own_space, is_segment
from ..transcript.backchannels import Backchannel, without_backchannels
from ..transcript.plain_text import TextCleaner
from ..transcript.transcript import Break, Transcript
from .options import Settings
from .result import in_order, read_result
from .sentence import Sentence
from .stream_buffer import StreamBuffer

# How many words from an end of the text Sudachi may still change its mind.
_UNSETTLED = 6
_WORDS_BEFORE = 4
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
        self._behind, self._ahead = (words + _UNSETTLED for words in context)
        self._rescore_share = detector.rescore_share
        self._reset()

    def _reset(self) -> None:
        self._buffer = StreamBuffer()
        self._cleaner = TextCleaner()
        self._last_words: list[Any] = []
        self._seen = 0  # how far the last run read
        self._settled = 0  # gaps up to here are decided
        self._emitted = 0  # where the open sentence starts
        self._anchor = 0  # the boundary that the decoder counts from
        self._traced: int | None = 0  # where the cleaner's `places` start, if only text was fed

    def feed(self, speech: str | Transcript | Iterable[Any]) -> list[Sentence]:
        """Take the next text, words (as for `from_words`) or Transcript, and return the sentences
        that are now certain."""
        buffer = self._buffer
        self._traced = self._traced if isinstance(speech, str) else None
        if isinstance(speech, str):
            self._last_words = []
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
            self._last_words = []
        return found

    def flush(self) -> list[Sentence]:
        """End the talk and return the rest. The stream is then ready for another."""
        self._buffer.add_pieces(self._cleaner.flush())
        found = self._run(final=True) if len(self._buffer) else []
        self._reset()
        return found

    def _add_segments(self, segments: Transcript) -> None:
        buffer, self._last_words = self._buffer, []
        buffer.add_pieces(self._cleaner.flush())
        buffer.separate(segments.text)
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
        # The words before decide whether a space is needed, and take a mark that closes them.
        before = self._last_words
        joined = from_words([*before, *words])
        skip = len(from_words(before).text) if before else 0
        if not before:
            self._buffer.add_pieces(self._cleaner.flush())
            self._buffer.separate(joined.text)
        if len(joined.text) > skip:
            self._buffer.add(joined.slice(skip, len(joined.text)))
        known = [*before, *words]
        spaced = [word for word in known[:-_WORDS_BEFORE] if has_own_space(word)]
        self._last_words = [*spaced[-1:], *known[-_WORDS_BEFORE:]]

    def _run(self, *, final: bool) -> list[Sentence]:
        buffer, base = self._buffer, self._buffer.base
        nlp, transcript = pipeline_for(self._settings.nlp), buffer.transcript()
        speech, backchannels = without_backchannels(transcript)
        doc, place = to_doc(nlp, speech), _in_talk(base, backchannels)
        offsets = place(doc.to_array(IDX).astype(np.int64))
        self._preset(doc, offsets)
        doc = self._settings.detect(nlp, doc)
        words, horizon = _read_ahead(doc, place, self._ahead)
        self._seen, self._settled = buffer.end, max(self._settled, horizon)
        starts = offsets[doc.to_array(SENT_START) == 1]
        starts = starts[(starts > self._emitted) & (starts <= self._settled)]
        edges = [self._emitted, *([buffer.end] if final else starts.tolist())]
        found = []
        if len(edges) > 1:
            result = read_result(nlp, doc, speech, self._settings)
            for sentence in in_order(result, transcript, backchannels, self._settings).sentences:
                if edges[0] <= sentence.start_char + base < edges[-1]:
                    found.append(self._placed(sentence, base))
            # The decoder makes a cut at the cap on length afterwards, and does not count from it.
            capped = np.diff(words.searchsorted(edges[-2:]))[0] == MAX_SENTENCE_WORDS
            self._anchor, self._emitted = edges[-2 if capped else -1], edges[-1]
            if self._traced is not None:
                del self._cleaner.places[: self._emitted - self._traced]
                self._traced = self._emitted
        if self._traced is None:
            self._cleaner.places.clear()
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
        values[0] = values[offsets.searchsorted(self._anchor) :][:1] = FORCED
        doc.from_array([SENT_START], values.view(np.uint64))  # type: ignore[arg-type]

    def _placed(self, sentence: Sentence, base: int) -> Sentence:
        start, end = sentence.start_char + base, sentence.end_char + base
        if self._traced is not None:
            places = self._cleaner.places
            start, end = places[start - self._traced], places[end - 1 - self._traced] + 1
        return replace(sentence, start_char=start, end_char=end)


Place = Callable[[np.ndarray], np.ndarray]


def _in_talk(base: int, backchannels: list[Backchannel]) -> Place:
    """From offsets in a Doc, which starts at `base` and lacks the backchannels, to the talk's."""
    positions = np.array([backchannel.position for backchannel in backchannels], np.int64)
    shifts = np.cumsum([base, *(len(backchannel.text) for backchannel in backchannels)])
    return lambda offsets: offsets + shifts[positions.searchsorted(offsets, "right")]


def _read_ahead(doc: Doc, place: Place, ahead: int) -> tuple[np.ndarray, int]:
    """The offsets of the spoken words, and the last offset that no later text can affect."""
    table = word_table(doc)
    lengths, traits = table[:, LENGTH].astype(np.int64), table[:, TRAITS]
    offsets = place(lengths.cumsum() - lengths)
    words = offsets[traits & Trait.SILENT.value == 0]
    if len(words) < ahead:
        return words, 0
    trusted = int(words[-_UNSETTLED])
    _, opened = pair_brackets(offsets[offsets < trusted], traits[offsets < trusted])
    may_close = [offset for offset in opened if trusted - offset <= MAX_QUOTATION]
    return words, min([int(words[-ahead]), *may_close])
