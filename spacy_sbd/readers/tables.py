"""Formats with a row per segment or word: TSV, CSV and CTM."""

import csv
import io
import re
from collections.abc import Iterator

from ..errors import InputError
from ..transcript.assembly import Piece, TimedWords, in_time_order, utterances
from ..transcript.recordings import Draft
from ..transcript.times import clock_seconds, frame_rate

_COLUMN = re.compile(
    r"(?:(?P<start>start|begin|開始|time|timestamp|時刻|時間)|(?P<end>end|stop|終了)"
    r"|(?P<text>text|transcript|word|sentence|content|テキスト|本文|発言|発話|内容|文字起こし)"
    r"|(?P<speaker>speaker|spk|name|話者|発言者|発話者|スピーカー|名前)|(?P<duration>duration))"
    r"[ _]?(?:time|seconds|sec|ms|s|name|id|label|時間|時刻|内容|名)? ?(?:[(（]\w+[)）])?"
)
_NO_HEADER = re.compile(r"\s*\d[\d:.]*([\t,])\d[\d:.]*\1[^\d\s]")
_TITLE_ROWS = 10
_CTM_FIELD = re.compile(r"[^ \t]+")
_CTM_START = re.compile(
    r"(?:[ \t]*(?:;;.*)?\n)*[ \t]*[^\s;]\S*[ \t]+(?:[A-Za-z]|[\w-]*\d)([ \t]+\d+\.\d*){2}"
    r"[ \t]+\S+(?:[ \t]+[!-~]+)*[ \t]*(?:\n|$)"
)
_KALDI_TAG = re.compile(r"(?<=.)\+(?:[^+/]*[詞辞]|記号|言いよどみ)(?:/.*)?$")
_CTM_NOT_SPEECH = {"<eps>", "<sp>", "<sil>", "<unk>", "<s>", "</s>", "<noise>", "sil", "!sil", "@"}


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """How many lines come before the rows, the delimiter, and what each column holds."""
    for number, line in enumerate(text[:10_000].split("\n")[:_TITLE_ROWS], 1):
        for delimiter in "\t,;":
            keys = _keys(line.split(delimiter))
            if {"start", "text"} <= set(keys):
                return number, delimiter, keys
    row = _NO_HEADER.match(text[:1000])
    if row and (row[1] == "\t" or text[:1000].strip().partition("\n")[2][:1].isdigit()):
        return 0, row[1], ["start", "end", "text"]
    return None


def _keys(names: list[str]) -> list[str]:
    columns = (_COLUMN.fullmatch(name.strip(' "\u3000').lower()) for name in names)
    keys = [(column and column.lastgroup) or "" for column in columns]
    return [key if keys.index(key) == index else "" for index, key in enumerate(keys)]


def is_table(text: str) -> bool:
    return _find_header(text) is not None


def read_table(text: str) -> list[Draft]:
    """A recogniser's or an editor's TSV or CSV, and what a spreadsheet makes of it."""
    header = _find_header(text)
    if header is None:
        raise InputError("line 1: a table needs a header with the columns start, end and text.")
    skipped, delimiter, keys = header
    rows = {
        skipped + line: _named_cells(keys, cells, delimiter)
        for line, cells in _rows("".join(text.split("\n", skipped)[skipped:]), delimiter)
        if any(cell.strip() for cell in cells) and (cells[0][:1].isdigit() or _keys(cells) != keys)
    }
    rate = frame_rate(text)
    pieces = [_table_piece(row, line, rate) for line, row in rows.items()]
    clocks = any(":" in row["start"] for row in rows.values())
    # A table does not say whether a person or a diariser named its speakers.
    return [Draft(pieces, 1 if clocks else None, exact_speakers="speaker" not in keys)]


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


def _named_cells(keys: list[str], cells: list[str], delimiter: str) -> dict[str, str]:
    while len(cells) > len(keys) and not cells[-1].strip():
        cells.pop()
    if keys[-1] == "text" and len(cells) > len(keys):
        cells[len(keys) - 1 :] = [_unquote(delimiter.join(cells[len(keys) - 1 :]))]
    return {"start": "missing"} | dict(zip(keys, cells, strict=False))


def _table_piece(row: dict[str, str], line: int, frames_per_second: int) -> Piece:
    times: dict[str, float] = {}
    for key in ("start", "end", "duration"):
        try:
            if row.get(key, "").strip():
                times[key] = clock_seconds(row[key], frames_per_second)
        except ValueError as error:
            raise InputError(
                f"line {line}: the {key} is {row[key][:60]!r}. "
                "Write times like 1500, 1.5 or 00:00:01.500."
            ) from error
    if "start" in times and "duration" in times:
        times.setdefault("end", times["start"] + times["duration"])
    return Piece(row.get("text", ""), times.get("start"), times.get("end"), row.get("speaker"))


def is_ctm(text: str) -> bool:
    return bool(_CTM_START.match(text[:10_000]))


def read_ctm(text: str) -> list[Draft]:
    """A draft per recording. Where one has several channels, they are its speakers."""
    recordings: dict[str, dict[str, list[tuple[str, float, float]]]] = {}
    for number, (name, channel, start, duration, word) in _ctm_rows(text):
        try:
            begin, end = float(start), round(float(start) + float(duration), 6)
        except ValueError as error:
            raise _bad_ctm(number, f"{start} {duration}") from error
        word = _KALDI_TAG.sub("", word)
        words = recordings.setdefault(name, {}).setdefault(channel, [])
        words.append(("" if word.lower() in _CTM_NOT_SPEECH else word, begin, end))
    drafts = []
    for name, channels in recordings.items():
        parts: list[TimedWords] = []
        for channel, words in channels.items():
            texts, starts, ends = zip(*words, strict=True)
            speaker = channel if len(channels) > 1 else None
            parts += utterances(TimedWords(texts, starts, ends, separated=True), speaker)
        drafts.append(Draft(in_time_order(parts) if len(channels) > 1 else parts, recording=name))
    return drafts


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
