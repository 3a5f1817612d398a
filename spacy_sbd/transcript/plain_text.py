"""Plain text, whole or in chunks. Both ways share their rules."""

import re
from itertools import pairwise

import numpy as np

from . import characters as chars
from .assembly import Draft, Piece
from .speaker_labels import MAY_OPEN, Turns, are_exact, opening_length
from .transcript import Transcript
from .whitespace import LOOK_AHEAD, LOOK_BACK, read_spacing

_LINE_BREAK = re.compile(f"[{chars.LINE_BREAKS[1:]}]")
_BLANKS = chars.SPACES + "\ufeff\u200b"
_SPACE_RUN = re.compile(f"[{chars.SPACES}]+")
_WHITE = re.compile("[ \n]")
_WHITE_RUN = re.compile(f"[{chars.SPACES}\n]{{2,}}")


def from_text(text: str) -> Transcript:
    """A transcript of plain text, whose lines may open with speaker labels such as `田中：`."""
    return trace_text(text)[0]


def trace_text(text: str) -> tuple[Transcript, np.ndarray | None]:
    """`from_text`, and (characters,) the place in `text` of each character of the transcript.

    The places are None if nothing was taken out.
    """
    if text and " " not in text and not MAY_OPEN.match(text) and text.isprintable():
        return Transcript.from_pieces([text], pauses=np.nan), None
    lines, turns = _LINE_BREAK.sub("\n", text).split("\n"), Turns()
    turns.survey([opening] for line in lines if (opening := line.lstrip(_BLANKS)))
    runs: list[tuple[str | None, int, list[str]]] = []
    for line in lines if turns.found_any else ["\n".join(lines)]:
        speech, flags = _without_label(turns, line, line.lstrip(_BLANKS))
        if flags or not runs or turns.speaker != runs[-1][0]:
            runs.append((turns.speaker, flags, []))
        runs[-1][2].append(speech)
    pieces = [
        Piece("\n".join(said) + "\n", None, None, speaker, flags) for speaker, flags, said in runs
    ]
    exact = are_exact(piece.speaker for piece in pieces)
    transcript = Draft(pieces, plain_text=True, exact_speakers=exact).join()
    if text.startswith(transcript.text) and len(pieces) == 1 and pieces[0].speaker is None:
        return transcript, None
    places = _visible("".join(piece.text for piece in pieces))
    return transcript, places[np.cumsum(chars.to_codes(transcript.text) != ord(" ")) - 1]


def _without_label(turns: Turns, line: str, opening: str) -> tuple[str, int]:
    """The line with its label blanked out, so that the rest keeps its place, and its flags."""
    skip, flags = turns.read_line(opening)
    if not skip:
        return line, flags
    skip += len(line) - len(line.lstrip(_BLANKS))
    return " " * skip + line[skip:], flags


def _visible(text: str) -> np.ndarray:
    return np.flatnonzero(chars.kinds_of(chars.to_codes(text)) >= chars.OTHER)


class TextCleaner:
    """`from_text` for a stream, which holds back a few dozen characters at most.

    The pieces that come out are clean and untimed. A piece with no `breaks` and the same speaker
    as the one before simply continues it. A label is judged by the lines that have come so far.

    Attributes:
        places: For each character that has come out, its place in all the text that was fed.
            The caller empties it.
    """

    def __init__(self) -> None:
        self.places: list[int] = []
        self._turns = Turns()
        self._fed = 0
        self._open_line()

    def _open_line(self) -> None:
        self._line_start: str | None = ""  # held back; None once the line is past its label
        self._flags = 0  # for the next visible character
        self._raw = ""  # context that is already out, then what is held back
        self._about: list[tuple[str | None, int, int]] = []  # speaker, flags and place
        self._done = 0  # visible characters of _raw that are out

    def feed(self, chunk: str) -> list[Piece]:
        """Take any amount of text, and return the pieces that later text cannot change."""
        if self._simply_goes_on(chunk):
            return [self._pass_on(chunk)]
        parts = [self._raw]
        for line in _LINE_BREAK.sub("\n", chunk).replace("\n", "\n\r").split("\r"):
            speech = self._past_label(line)
            for place in _visible(speech).tolist():
                self._about.append((self._turns.speaker, self._flags, self._fed + place))
                self._flags = 0
            self._fed += len(speech)
            parts.append(_SPACE_RUN.sub(" ", chars.INVISIBLE_RUN.sub("", speech)))
        self._raw = _WHITE_RUN.sub(lambda run: "\n" if "\n" in run[0] else " ", "".join(parts))
        return self._release() if self._done < len(self._about) else []

    def flush(self) -> list[Piece]:
        """Return all that is held back. Later text opens a line, with no break before it."""
        pieces = self.feed("\n")
        self._fed -= 1
        self._open_line()
        return pieces

    @property
    def held(self) -> str:
        """The text that has not come out, as it reads so far."""
        rest = ""
        if self._done < len(self._about):
            text, offsets = read_spacing(self._raw).write()
            rest = text[offsets[self._done - 1] + 1 :]
        return rest + (self._line_start or "")

    def _simply_goes_on(self, chunk: str) -> bool:
        """Whether the chunk has no white space in it or before it, and nothing is held back."""
        held = self._line_start is not None or self._flags or self._done < len(self._about)
        joined = self._raw[-1:] + chunk
        return bool(chunk) and not held and joined.isprintable() and " " not in joined

    def _pass_on(self, chunk: str) -> Piece:
        speaker, places = self._turns.speaker, range(self._fed, self._fed + len(chunk))
        self.places += places
        self._about += [(speaker, 0, place) for place in places]
        self._raw += chunk
        if not _WHITE.search(self._raw[-LOOK_BACK:]):
            self._raw, self._about = self._raw[-LOOK_BACK:], self._about[-LOOK_BACK:]
        self._fed, self._done = places.stop, len(self._about)
        return Piece(chunk, speaker=speaker, breaks=0)

    def _past_label(self, line: str) -> str:
        """What can be passed on of the next part of a line."""
        finished = line.endswith("\n")
        if self._line_start is not None:
            line = self._line_start + line
            opening = line.lstrip(_BLANKS).rstrip("\n")
            needed = opening_length(opening)
            if not finished and len(opening) < needed:
                self._line_start = opening
                return line[: len(line) - len(opening)]
            self._turns.survey([[opening[:needed]]] if opening else [])
            line, flags = _without_label(self._turns, line, opening[:needed])
            self._flags |= flags
        self._line_start = "" if finished else None
        return line

    def _release(self) -> list[Piece]:
        spacing = read_spacing(self._raw)
        positions = spacing.positions.tolist()
        speakers, flags, places = zip(*self._about, strict=True)
        breaks = spacing.breaks | np.array(flags, np.uint8)
        breaks[0] = 0
        ready = self._first_undecided(positions)
        text, offsets = spacing.write()
        cuts = [
            index
            for index in range(self._done, ready)
            if index == self._done or breaks[index] or speakers[index] != speakers[index - 1]
        ]
        pieces = []
        for first, stop in pairwise([*cuts, ready]):
            if spacing.spaced[first]:  # as in from_text, a kept space ends the piece before
                pieces.append(Piece(" ", speaker=speakers[first - 1], breaks=0))
            run = text[offsets[first] : offsets[stop - 1] + 1]
            pieces.append(Piece(run, speaker=speakers[first], breaks=int(breaks[first])))
        for index in range(self._done, ready):
            self.places += [places[index]] * (2 if spacing.spaced[index] else 1)
        forget = max(ready - LOOK_BACK, 0)
        self._raw, self._about = self._raw[positions[forget] :], self._about[forget:]
        self._done = ready - forget
        return pieces

    def _first_undecided(self, positions: list[int]) -> int:
        """The first character after a space whose meaning depends on text still to come."""
        line_start = self._raw.rfind("\n")
        for index in range(max(self._done, len(positions) - LOOK_AHEAD + 1, 1), len(positions)):
            if positions[index] > line_start and self._raw[positions[index] - 1] == " ":
                return index
        return len(positions)
