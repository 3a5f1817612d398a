"""What the review page's script is given: the text as spoken, and tables of places in it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..doc import extensions as names
from ..doc.extensions import read_values, value_at
from ..models.gap_evidence import MIN_SILENCE
from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence
from ..transcript.transcript import Break, Transcript

# Between these probabilities a gap is doubtful, whichever way it was decided.
_DOUBTFUL = (0.2, 0.7)
_TIMES = (names.START, names.END, names.START_ESTIMATED, names.END_ESTIMATED)
_MARKS = ("doubts", "pauses", "clauses", "added", "dropped")


def page_data(talks: list[SplitResult]) -> dict[str, Any]:
    """The talks as one text, in the order of their sentences, with tables.

    A table's rows are `(offset, value)`, in characters and in order. The values are:
        talks: Its name, source, recording, timing and speakers.
        cuts: The index of the sentence's speaker in its talk's list.
        words: Start and end in seconds, and whether each is estimated.
        pieces: The recogniser's piece, as the saved file has it but for its text.
        doubts, pauses, clauses: The gap's probability, seconds, or clause level.
        added, dropped: A mark that `punctuate` writes, or a character that is left out.
    """
    page = _Page()
    seen = Counter[str]()
    for talk in talks:
        seen[talk.name] += 1
        if talk.transcript.text:
            page.add_talk(talk, seen[talk.name])
    return {"text": "".join(page.texts), **page.tables}


class _Page:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.tables: dict[str, list[tuple[int, Any]]] = {
            name: [] for name in ("talks", "cuts", "words", "pieces", *_MARKS)
        }
        self._length = 0

    def add_talk(self, talk: SplitResult, repeat: int) -> None:
        """`repeat` counts the talks of this name, which the saved file must keep apart."""
        whole, opening = talk.transcript, self._length
        speakers: dict[str | None, int] = {None: 0}
        marks, score = _marks(talk), 1.0
        for sentence, span, tokens in _rows(talk):
            self._add("cuts", 0, speakers.setdefault(sentence.speaker, len(speakers)))
            if score < _DOUBTFUL[1]:
                self._add("doubts", 0, score)
            score = sentence.score
            if tokens:
                self._add_tokens(talk, sentence, span, tokens, marks)
            else:
                self._add("words", 0, _times(sentence))
                self._add_text(whole, sentence.start_char, sentence.end_char)
        recording = whole.recording if repeat == 1 else f"{whole.recording or ''}#{repeat}"
        about = {"source": whole.source, "recording": recording, "timing": whole.timing}
        self.tables["talks"].append(
            (opening, {**about, "name": talk.name, "speakers": [*speakers]})
        )

    def _add(self, table: str, offset: int, value: Any) -> None:
        self.tables[table].append((self._length + offset, value))

    def _add_tokens(
        self,
        talk: SplitResult,
        sentence: Sentence,
        span: range,
        tokens: range,
        marks: dict[str, dict[int, Any]],
    ) -> None:
        offsets = talk.tokens.starts[tokens.start : tokens.stop + 1].tolist()
        start, end = (
            offsets[0],
            offsets[-1] if len(offsets) > len(tokens) else len(talk.speech.text),
        )
        for index, at in zip(tokens, offsets, strict=False):
            times = [value_at(talk.doc, name, at) for name in _TIMES]
            if span and index == span[0]:
                times[0::2] = _times(sentence)[0::2]
            if span and index >= span[-1]:
                times[1::2] = _times(sentence)[1::2]
            self._add("words", at - start, times)
        for name, values in marks.items():
            # A clause or mark at an edge belongs to the sentence that it ends.
            first = start + (name in ("doubts", "clauses", "added"))
            for at in range(first, end + (name in ("clauses", "added"))):
                if at in values:
                    self._add(name, at - start, values[at])
        self._add_text(talk.speech, start, end)

    def _add_text(self, transcript: Transcript, start: int, end: int) -> None:
        first = int(transcript.offsets.searchsorted(start, "right")) - 1
        part = transcript.slice(start, end)
        columns = (part.offsets, part.starts, part.ends, part.breaks)
        for at, began, ended, flags in zip(*(each.tolist() for each in columns), strict=False):
            piece = {key: time for key, time in (("start", began), ("end", ended)) if time == time}
            if flags:
                piece["breaks"] = [str(kind.name).lower() for kind in Break if flags & kind.value]
            if at == 0 and transcript.offsets[first] < start:
                piece["continues"] = True
            self._add("pieces", at, piece)
        self.texts.append(part.text)
        self._length += len(part.text)


def _times(sentence: Sentence) -> list[Any]:
    return [sentence.start, sentence.end, sentence.start_estimated, sentence.end_estimated]


def _rows(talk: SplitResult) -> Iterator[tuple[Sentence, range, range]]:
    """Each sentence, the tokens that it writes, and all its tokens. A backchannel has none.

    A sentence of fillers that was dropped is shown all the same, before the one that follows it.
    """
    spans = [range(*pair) for pair in pairwise([*talk.tokens.firsts.tolist(), len(talk.doc)])]
    owners = talk.tokens.firsts.searchsorted([span.start for span in talk.spans], "right") - 1
    waiting = set(range(len(spans))).difference(
        owner for owner, span in zip(owners.tolist(), talk.spans, strict=True) if span
    )

    def dropped(index: int) -> tuple[Sentence, range, range]:
        waiting.remove(index)
        speaker = value_at(talk.doc, names.SPEAKER, int(talk.tokens.starts[spans[index].start]))
        return Sentence("", speaker=speaker), range(0), spans[index]

    for sentence, span, owner in zip(talk.sentences, talk.spans, owners.tolist(), strict=True):
        first = owner
        while span and first - 1 in waiting:
            first -= 1
        yield from map(dropped, range(first, owner))
        yield sentence, span, spans[owner] if span else span
    yield from map(dropped, sorted(waiting))


def _marks(talk: SplitResult) -> dict[str, dict[int, Any]]:
    """The values of each of `_MARKS`, by their offsets in the Doc."""
    scores, pauses = (read_values(talk.doc, name).items() for name in (names.SCORE, names.PAUSE))
    spoken, written = talk.speech.text, talk.edited.text
    added, dropped = {}, {}
    if written != spoken:
        places = pairwise(talk.edited.place(np.arange(len(spoken) + 1)).tolist())
        for at, (character, (start, end)) in enumerate(zip(spoken, places, strict=True)):
            kept = written.startswith(character, start, end)
            if not kept:
                dropped[at] = True
            if mark := written[start + kept : end]:
                added[at + 1] = mark
    return {
        "doubts": {at: score for at, score in scores if score >= _DOUBTFUL[0]},
        "pauses": {at: seconds for at, seconds in pauses if seconds >= MIN_SILENCE},
        "clauses": read_values(talk.doc, names.CLAUSE),
        "added": added,
        "dropped": dropped,
    }
