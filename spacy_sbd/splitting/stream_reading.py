"""A stream's buffer as a Doc, and which of its boundaries later speech cannot change."""

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.language import Language

from ..doc.batch import word_table
from ..doc.constraints import MAX_QUOTATION, pair_brackets
from ..doc.extensions import SCORE, read_values
from ..doc.from_transcript import to_doc
from ..doc.speaker_changes import REACH
from ..japanese import lexicon
from ..japanese.roles import Trait
from ..models.gap_evidence import LONG_SILENCE
from ..transcript.backchannels import awaits_reply, is_response, without_backchannels
from .stream_buffer import StreamBuffer, sure_starts
from .stream_timing import AFTER_STOP, NextRun, settled_length


class Reading:
    """Offsets count from the start of the talk.

    Args:
        ahead: How many words after a gap can change its score or the marks before it.
        exact: Whether the result must be that of `split`, even if a sentence then waits longer.

    Attributes:
        transcript, speech: The buffer, with and without its `backchannels`.
        doc: The speech, for the caller to split.
        tokens, words: The offsets of the Doc's tokens, and of the spoken words that models read.
    """

    def __init__(self, nlp: Language, buffer: StreamBuffer, ahead: int, *, exact: bool) -> None:
        self.transcript, self._end, self._exact = buffer.transcript(), buffer.end, exact
        self.speech, self.backchannels = without_backchannels(self.transcript)
        self.doc = to_doc(nlp, self.speech)
        self._lifted = np.array([each.position for each in self.backchannels], np.int64)
        self._shifts = np.cumsum([buffer.base, *(len(each.text) for each in self.backchannels)])
        starts, lengths = self.doc.to_array([IDX, LENGTH]).astype(np.int64).T
        self.tokens, self._token_lasts = self._in_talk(starts), self._in_talk(starts + lengths - 1)

        table = word_table(self.doc)
        sizes, self._traits = table[:, lexicon.LENGTH].astype(np.int64), table[:, lexicon.TRAITS]
        ends, spoken = sizes.cumsum(), self._traits & Trait.SILENT.value == 0
        self._offsets = self._in_talk(ends - sizes)
        self._settled = ends <= settled_length(self.speech.text)
        self.words, settled = self._offsets[spoken], np.count_nonzero(spoken & self._settled)
        # The gaps up to here have their look-ahead.
        self._horizon = int(self.words[settled - ahead]) if settled >= ahead else -1

    def _in_talk(self, offsets: np.ndarray) -> np.ndarray:
        return offsets + self._shifts[self._lifted.searchsorted(offsets, "right")]

    def splits_a_token(self, offset: int) -> bool:
        return bool(((self.tokens < offset) & (offset <= self._token_lasts)).any())

    def certain(self, after: int, *, at_turns: bool, at_stops: bool) -> tuple[list[int], NextRun]:
        """The split Doc's certain sentence starts after an offset, and what to wait for next.

        With `at_turns`, a sure turn needs no look-ahead, and with `at_stops` nor does a stop.
        """
        starts = self.tokens[self.doc.to_array(SENT_START) == 1]
        starts = starts[starts > after]
        free = min(self._before_brackets(), self._before_speaker_changes(starts))
        count = int(starts.searchsorted(min(free, self._horizon), "right"))
        if at_turns and count < len(starts):
            sure = self._turns() + (self._stops() if at_stops else [])
            for index in range(count, len(starts)):
                start = starts[index]
                if start in sure and (not self._exact or self._is_clear(after, start, sure)):
                    count = index + 1
        found, waiting = starts[:count].tolist(), starts[count:].tolist()
        if waiting and waiting[0] <= free:
            return found, NextRun.after(self._end, waiting[0])
        return found, NextRun.after(self._end, held=bool(waiting))

    def _before_brackets(self) -> int:
        """The last offset that no bracket can still enclose."""
        offsets = self._offsets[self._settled]
        opened = pair_brackets(offsets, self._traits[self._settled])[1]
        return min((at for at in opened if offsets[-1] - at <= MAX_QUOTATION), default=self._end)

    def _before_speaker_changes(self, starts: np.ndarray) -> int:
        """The last offset to which no change of a diariser's can still move."""
        if self.speech.exact_speakers:
            return self._end
        # Unless it must be exact, a stream waits neither for changes to come, nor for those that
        # have stayed in their place.
        moving = [self._end] * self._exact
        for change in self._in_talk(self.speech.speaker_changes).tolist():
            if change + REACH * (self._exact or change not in starts) > self._horizon:
                moving.append(change)
        return min(moving) - REACH - 1 if moving else self._end

    def _turns(self) -> list[int]:
        """The `sure_starts`, except that of a last はい, which may yet prove a backchannel."""
        speech, sure = self.speech, sure_starts(self.speech)
        if len(sure) and speech.timing != "none":
            end = len(speech.text)
            for change in reversed(self.speech.speaker_changes.tolist()):
                if not is_response(speech.text[change:end]) or awaits_reply(speech.text[:change]):
                    break
                end = change
            sure = np.append(sure[sure < end], speech.offsets[:-1][speech.pauses >= LONG_SILENCE])
        return self._in_talk(sure).tolist()

    def _stops(self) -> list[int]:
        """The words after a stop, up to the first bracket that is still open."""
        opened = pair_brackets(self._offsets, self._traits)[1]
        last = min((at for at in opened if self._end - at <= 2 * MAX_QUOTATION), default=self._end)
        stops = np.array([word.start() for word in AFTER_STOP.finditer(self.speech.text)], np.int64)
        return [stop for stop in self._in_talk(stops).tolist() if stop <= last]

    def _is_clear(self, after: int, start: int, sure: list[int]) -> bool:
        """Whether each gap up to `start` that lacks its look-ahead is hopeless, or else `sure`
        and so taken by the detector."""
        scores = read_values(self.doc, SCORE)
        gaps = self._in_talk(np.array(list(scores), np.int64)).tolist()
        return all(
            gap in sure and score == 1
            for gap, score in zip(gaps, scores.values(), strict=True)
            if score and max(after, self._horizon) < gap <= start
        )
