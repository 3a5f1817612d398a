"""Sentences from live speech, by running the usual pipeline over its latest stretch."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from ..errors import InputError
from ..japanese.lexicon import LENGTH, TRAITS
from ..japanese.roles import Trait
from ..models.chunker import DENSITY_SPAN
from ..models.cues import MEMORY
from ..models.decoding import FORBIDDEN, FORCED, FREE, MAX_SENTENCE_WORDS
from ..models.features import REACH_AHEAD, REACH_BACK
from ..pipeline.documents import to_doc, word_table
from ..pipeline.evidence import REGISTER_SPAN
from ..pipeline.informant import Informant
from ..pipeline.marks import MAX_QUOTATION
from ..pipeline.svm import SvmDetector
from ..transcript.objects import from_segments, from_words, is_segment
from ..transcript.text import TextCleaner
from ..transcript.transcript import Break, Transcript
from .backlog import Backlog
from .pipelines import Pipeline, Settings, detect, detector_for, pipeline_for
from .sentence import Sentence
from .talk import not_before, read_talk

# How many words from an end of the text Sudachi may still change its mind.
_UNSETTLED = 6
WORDS_AHEAD = REACH_AHEAD + _UNSETTLED
_WORDS_BEHIND = max(MEMORY, DENSITY_SPAN) + REGISTER_SPAN + REACH_BACK + _UNSETTLED
# The pipeline runs again once this share of the backlog is new, which bounds the work per word.
_NEW_SHARE = 1 / 160
# Only endless marks, which are no words and so never fill a sentence, make a backlog this long.
MAX_BACKLOG = 100_000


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
        _require_bounded_look_ahead(self._settings)
        self._cleaner = TextCleaner()
        self._reset()

    def _reset(self) -> None:
        self._backlog = Backlog()
        self._last_word: list[Any] = []
        self._seen = 0  # how far the last run read
        self._settled = 0  # gaps up to here are decided
        self._emitted = 0  # where the open sentence starts
        self._anchor = 0  # the boundary that the decoder counts from
        self._latest_start = 0.0

    def feed(self, speech: str | Transcript | Iterable[Any]) -> list[Sentence]:
        """Take the next text, words (as for `from_words`) or Transcript, and return the sentences
        that are now certain."""
        backlog = self._backlog
        if isinstance(speech, str):
            self._last_word = []
            backlog.add_pieces(self._cleaner.feed(speech))
        elif isinstance(speech, Transcript):
            self._add_segments(speech)
        else:
            self._add_words(speech)
        if backlog.end - self._seen <= len(backlog.text) * _NEW_SHARE:
            return []
        found = self._run(final=False)
        if len(backlog.text) > MAX_BACKLOG:
            found += self._run(final=True)
            self._backlog = Backlog()
            self._backlog.base = self._anchor = self._settled = self._emitted
            self._last_word = []
        return found

    def flush(self) -> list[Sentence]:
        """End the talk and return the rest. The stream is then ready for another."""
        self._backlog.add_pieces(self._cleaner.flush())
        found = self._run(final=True) if self._backlog.text else []
        self._reset()
        return found

    def _add_segments(self, segments: Transcript) -> None:
        backlog, self._last_word = self._backlog, []
        backlog.add_pieces(self._cleaner.flush())
        seam = backlog.text[-1:] + segments.text[:1]
        if len(seam) == 2 and seam.isascii() and seam[1].isalnum():
            backlog.text += " "
        backlog.add_transcript(segments, breaks=Break.SEGMENT.value)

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
            self._backlog.add_pieces(self._cleaner.flush())
        self._backlog.add_transcript(joined, skip=skip)
        if len(joined.text) > skip:
            self._last_word = words[-1:]

    def _run(self, *, final: bool) -> list[Sentence]:
        backlog, base = self._backlog, self._backlog.base
        nlp, transcript = pipeline_for(self._settings.nlp), backlog.transcript()
        doc = to_doc(nlp, transcript)
        offsets = doc.to_array(IDX).astype(np.int64) + base
        self._preset(doc, offsets)
        doc = detect(doc, detector_for(nlp, self._settings))
        words, horizon = _read_ahead(doc, base)
        self._seen, self._settled = backlog.end, max(self._settled, horizon)
        starts = offsets[doc.to_array(SENT_START) == 1]
        starts = starts[(starts > self._emitted) & (starts <= self._settled)]
        edges = [self._emitted, *([backlog.end] if final else starts.tolist())]
        found = []
        if len(edges) > 1:
            for sentence in read_talk(nlp, doc, transcript, self._settings).sentences:
                if edges[0] <= sentence.start_char + base < edges[-1]:
                    found.append(self._placed(sentence, base))
            # The decoder makes a cut at the cap on length afterwards, and does not count from it.
            capped = np.diff(words.searchsorted(edges[-2:]))[0] == MAX_SENTENCE_WORDS
            self._anchor, self._emitted = edges[-2 if capped else -1], edges[-1]
        needed = min(
            words.searchsorted(self._settled) - _WORDS_BEHIND,
            words.searchsorted(self._anchor) - REACH_BACK - _UNSETTLED,
            words.searchsorted(self._settled - MAX_QUOTATION) - _UNSETTLED,
        )
        if needed > 0:
            backlog.forget(int(words[needed]))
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


def _read_ahead(doc: Doc, base: int) -> tuple[np.ndarray, int]:
    """The offsets of the spoken words, and the last offset that no later text can affect."""
    table = word_table(doc)
    lengths, traits = table[:, LENGTH].astype(np.int64), table[:, TRAITS]
    offsets = lengths.cumsum() - lengths + base
    words = offsets[traits & Trait.SILENT.value == 0]
    if len(words) < WORDS_AHEAD:
        return words, base
    trusted = int(words[-_UNSETTLED])
    brackets = (traits & (Trait.OPENING | Trait.CLOSING).value > 0) & (offsets < trusted)
    opened = []
    for offset, bracket in zip(offsets[brackets].tolist(), traits[brackets].tolist(), strict=True):
        if bracket & Trait.OPENING.value:
            opened.append(offset)
        elif opened:
            opened.pop()
    may_close = [offset for offset in opened if trusted - offset <= MAX_QUOTATION]
    return words, min([int(words[-WORDS_AHEAD]), *may_close])


def _require_bounded_look_ahead(settings: Settings) -> None:
    detector = detector_for(pipeline_for(settings.nlp), settings)
    informants = [each for each in detector.predecessors() if isinstance(each, Informant)]
    if not isinstance(detector, SvmDetector) or any(each.column != "clause" for each in informants):
        raise InputError(
            "This pipeline weighs a whole talk at once, so it cannot stream. Use the bundled "
            "one, or one trained with svm.cfg."
        )
    if detector.overwrite:
        raise InputError(f"'{detector.name}' cannot stream with overwrite on. Turn it off.")
