"""Formats with a row per segment or word: TSV and CSV, Whisper's console log, and CTM."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import compress

import numpy as np

from ..errors import InputError
from ..transcript.assembly import Piece, TimedWords, in_time_order, join, utterances
from ..transcript.times import LATEST_TIME, clock_seconds
from ..transcript.transcript import Transcript

_COLUMNS = {"start": "start", "start_seconds": "start", "end": "end", "end_seconds": "end"}
_COLUMNS |= {"text": "text", "speaker": "speaker"}
_TITLE_ROWS = 10
_LOG_START = re.compile(r"^ ?\[[\d:.]{5,16} -->", re.MULTILINE)
_LOG_LINE = re.compile(r"\s*\[([\d:.]{5,16}) --> ([\d:.]{5,16})\](.*)")
_CTM_FIELD = re.compile(r"[^ \t]+")
_CTM_START = re.compile(
    r"(?:[ \t]*(?:;;.*)?\n)*[ \t]*[^\s;]\S*[ \t]+[\w.-]+([ \t]+\d+\.\d*){2}[ \t]+\S"
)
_CTM_NOT_SPEECH = {"<eps>", "<sp>", "<sil>", "<unk>", "<s>", "</s>", "<noise>", "sil", "!sil", "@"}


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """The header's line index, its delimiter and its names."""
    for number, line in enumerate(text[:10_000].split("\n")[:_TITLE_ROWS]):
        for delimiter in "\t,;":
            names = [name.strip(' "\u3000').lower() for name in line.split(delimiter)]
            if {"start", "end", "text"} <= {_COLUMNS.get(name) for name in names}:
                return number, delimiter, names
    return None


def is_table(text: str) -> bool:
    return _find_header(text) is not None


def read_table(text: str) -> Transcript:
    """Whisper's and ReazonSpeech's TSV, whisper.cpp's CSV, and what a spreadsheet makes of them."""
    header = _find_header(text)
    if header is None:
        raise InputError("line 1: a table needs a header with the columns start, end and text.")
    skipped, delimiter, names = header
    keys = [_COLUMNS.get(name, "") for name in names]
    body = text.split("\n", skipped + 1)[skipped + 1 :]
    pieces = [
        _table_piece(keys, cells, delimiter, skipped + 1 + line)
        for line, cells in _rows("".join(body), delimiter)
        if any(cell.strip() for cell in cells) and [c.strip().lower() for c in cells] != names
    ]
    times = np.array([(piece.start, piece.end) for piece in pieces], dtype=float).reshape(-1, 2)
    timed = (np.abs(times) <= LATEST_TIME).all(axis=1)
    characters = sum(len(piece.text) for piece in compress(pieces, timed))
    # Whisper writes whole milliseconds. Nobody says a character in under ten of them.
    in_milliseconds = (
        "start" in names
        and not (times[timed] % 1).any()
        and np.abs(np.diff(times[timed])).sum() >= 10 * characters
        and not re.search(r"(?m)^\W?\d{1,3}:\d\d", text)
    )
    return join(pieces, per_second=1000 if in_milliseconds else 1)


def _rows(body: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == "\t":  # Whisper quotes nothing, so a quotation mark may well be unbalanced
        for number, line in enumerate(body.split("\n"), 1):
            yield number, [_unquote(cell) for cell in line.split("\t")]
        return
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, strict=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: broken CSV ({error}). Mend the row.") from error


def _unquote(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    if quoted and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell


def _table_piece(keys: list[str], cells: list[str], delimiter: str, line: int) -> Piece:
    while len(cells) > len(keys) and not cells[-1].strip():
        cells.pop()
    if keys[-1] == "text" and len(cells) > len(keys):
        cells[len(keys) - 1 :] = [_unquote(delimiter.join(cells[len(keys) - 1 :]))]
    row = dict(zip(keys, cells, strict=False))
    try:
        start, end = (
            clock_seconds(row[key]) if row[key].strip() else None for key in ("start", "end")
        )
    except (KeyError, ValueError) as error:
        raise InputError(
            f"line {line}: expected a start, an end and a text, but found "
            f"{delimiter.join(cells)[:60]!r}. Write times like 1500, 1.5 or 00:00:01.500."
        ) from error
    return Piece(row.get("text", ""), start, end, row.get("speaker"))


def is_log(text: str) -> bool:
    return bool(_LOG_START.search(text[:10_000]))


def read_log(text: str) -> Transcript:
    """What Whisper and whisper.cpp print as they work. Lines without times are their messages."""
    pieces = []
    for number, line in enumerate(text.split("\n"), 1):
        if timed := _LOG_LINE.match(line):
            pieces.append(Piece(timed[3], clock_seconds(timed[1]), clock_seconds(timed[2])))
        elif pieces and not line.isascii():  # speech that a person has moved to its own line
            pieces.append(Piece(line))
        elif _LOG_START.match(line):
            raise InputError(f"line {number}: broken times in {line[:60]!r}. Mend the line.")
    if not pieces:
        raise InputError("no line starts with times like [00:00.000 --> 00:02.000].")
    return join(pieces)


def is_ctm(text: str) -> bool:
    return bool(_CTM_START.match(text[:10_000]))


def read_ctm(text: str) -> list[Transcript]:
    """A transcript per recording. Where one has several channels, they are its speakers."""
    recordings: dict[str, dict[str, list[tuple[str, float, float]]]] = {}
    for number, (name, channel, start, duration, word) in _ctm_rows(text):
        try:
            begin, end = float(start), round(float(start) + float(duration), 6)
        except ValueError as error:
            raise _bad_ctm(number, f"{start} {duration}") from error
        word = word.partition("+")[0] or word if not word.isascii() else word  # Kaldi adds +POS
        words = recordings.setdefault(name, {}).setdefault(channel, [])
        words.append(("" if word.lower() in _CTM_NOT_SPEECH else word, begin, end))
    transcripts = []
    for name, channels in recordings.items():
        parts: list[TimedWords] = []
        for channel, words in channels.items():
            texts, starts, ends = zip(*words, strict=True)
            parts += utterances(
                TimedWords(texts, starts, ends), channel if len(channels) > 1 else None
            )
        transcripts.append(
            join(in_time_order(parts) if len(channels) > 1 else parts, recording=name)
        )
    return transcripts or [join([])]


def _ctm_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    other_alternative = False
    for number, line in enumerate(text.split("\n"), 1):
        fields = _CTM_FIELD.findall(line)
        if not line.strip() or fields[0].startswith(";;"):
            continue
        if len(fields) < 5:
            raise _bad_ctm(number, line)
        if fields[4].upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            other_alternative = fields[4].upper() == "<ALT>"
        elif not other_alternative:
            yield number, fields[:5]


def _bad_ctm(number: int, found: str) -> InputError:
    return InputError(
        f"line {number}: a CTM line is 'recording channel start duration word', "
        f"but found {found[:60]!r}. Mend the line."
    )
