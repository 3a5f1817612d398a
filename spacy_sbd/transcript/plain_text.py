"""Plain text, whole or in chunks. Both ways share their rules and give the same result."""

import re
from itertools import pairwise

import numpy as np

from . import characters as chars
from .assembly import Piece, join
from .speaker_labels import may_become_label, split_label
from .transcript import Transcript
from .whitespace import LOOK_AHEAD, LOOK_BACK, read_spacing

_LINE_BREAK = re.compile(f"[{chars.LINE_BREAKS[1:]}]")
_SPACE_RUN = re.compile(f"[{chars.SPACES}]+")
_WHITE_RUN = re.compile(f"[{chars.SPACES}\n]{{2,}}")


def from_text(text: str) -> Transcript:
    """A transcript of plain text, whose lines may open with speaker labels such as `田中：`."""
    if text and " " not in text and text.isprintable() and split_label(text)[0] is None:
        return Transcript.from_pieces([text], pauses=np.nan)
    turns = _Turns().feed(text + "\n")
    pieces = (Piece(raw, speaker=speaker, breaks=0) for speaker, raw in turns)
    return join(pieces, lines_are_evidence=True)


class _Turns:
    """Takes the labels out of chunks of text, holding back a line's start while it may be one."""

    def __init__(self) -> None:
        self._speaker: str | None = None
        self._line_start: str | None = ""  # None once the current line is past its label

    def feed(self, chunk: str) -> list[tuple[str | None, str]]:
        lines = _LINE_BREAK.sub("\n", chars.INVISIBLE_RUN.sub("", chunk)).split("\n")
        turns: list[tuple[str | None, list[str]]] = [(self._speaker, [])]
        for number, line in enumerate(lines, 1):
            finished = number < len(lines)
            if self._line_start is not None:
                line = (self._line_start + line).lstrip(chars.SPACES)
                if not finished and may_become_label(line):
                    self._line_start = line
                    break
                speaker, line = split_label(line)
                if speaker not in (None, self._speaker):
                    self._speaker = speaker
                    turns.append((speaker, []))
            turns[-1][1].append(line + "\n" if finished else line)
            self._line_start = "" if finished else None
        return [(speaker, "".join(parts)) for speaker, parts in turns]


class TextCleaner:
    """`from_text` for a stream, which holds back a few dozen characters at most.

    The pieces that come out are clean and untimed, and their texts add up to `from_text`'s.
    A piece with no `breaks` and the same speaker as the one before simply continues it.
    """

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._turns = _Turns()
        self._raw = ""  # context that is already out, then what is held back
        self._speakers: list[str | None] = []  # per visible character of _raw
        self._done = 0

    def feed(self, chunk: str) -> list[Piece]:
        """Take any amount of text, and return the pieces that later text cannot change."""
        parts = [self._raw]
        for speaker, raw in self._turns.feed(chunk):
            parts.append(_SPACE_RUN.sub(" ", raw))
            self._speakers += [speaker] * sum(map(len, raw.split()))
        self._raw = _WHITE_RUN.sub(lambda run: "\n" if "\n" in run[0] else " ", "".join(parts))
        return self._release() if self._done < len(self._speakers) else []

    def flush(self) -> list[Piece]:
        """End the text and return the rest. The cleaner is then ready for another text."""
        pieces = self.feed("\n")
        self._reset()
        return pieces

    def _release(self) -> list[Piece]:
        spacing = read_spacing(self._raw)
        positions, speakers = spacing.positions.tolist(), self._speakers
        ready = self._first_undecided(positions)
        text, offsets = spacing.write()
        cuts = [
            index
            for index in range(self._done, ready)
            if index == self._done
            or spacing.breaks[index]
            or speakers[index] != speakers[index - 1]
        ]
        pieces = []
        for first, stop in pairwise([*cuts, ready]):
            if spacing.spaced[first]:  # as in from_text, a kept space ends the piece before
                pieces.append(Piece(" ", speaker=speakers[first - 1], breaks=0))
            run = text[offsets[first] : offsets[stop - 1] + 1]
            pieces.append(Piece(run, speaker=speakers[first], breaks=int(spacing.breaks[first])))
        forget = max(ready - LOOK_BACK, 0)
        self._raw, self._speakers = self._raw[positions[forget] :], speakers[forget:]
        self._done = ready - forget
        return pieces

    def _first_undecided(self, positions: list[int]) -> int:
        """The first character after a space whose window is still open."""
        line_start = self._raw.rfind("\n")
        for index in range(max(self._done, len(positions) - LOOK_AHEAD + 1, 1), len(positions)):
            if positions[index] > line_start and self._raw[positions[index] - 1] == " ":
                return index
        return len(positions)
