"""Formats with a row per segment or word: TSV, CSV and CTM."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator

from ..errors import InputError, warn
from ..transcript.assembly import Draft, Piece, TimedWords, in_time_order, utterances
from ..transcript.speaker_labels import read_labels
from ..transcript.times import clock_seconds, frame_rate

_COLUMN = re.compile(
    r"(?:(?P<start>start|begin|from|in|開始|time(?:stamp|code)?|時刻|時間|タイム(?:スタンプ|コード)?)"
    r"|(?P<end>end|stop|finish|to|out|終了)|(?P<duration>duration)|(?P<name>name|名前|氏名)"
    r"|(?P<text>text|transcript|word|sentence|content|テキスト|本文|発言|発話|内容|文字起こし)"
    r"|(?P<speaker>speaker|spk|話者|話し手|発言者|発話者|スピーカー))"
    r"[ _]?(?:time|seconds|sec|ms|s|name|id|label|時間|時刻|内容|名)? ?(?:[(（]\w+[)）])?"
)
_TIME = r"\d[\d:.]*"
# The first rows of tables that have no header, and their columns.
_NO_HEADER = {
    rf"{_TIME}(\t){_TIME}\t[^\t\n]+\t[^\d\s]": "start end speaker text",
    rf"[^\d\s][^\t\n]*(\t){_TIME}\t{_TIME}\t[^\t\n]+$": "speaker start end text",
    rf"\d+:{_TIME}(\t)[^\d\s][^\t\n]*\t\S": "start speaker text",
    rf"{_TIME}(\t){_TIME}\t(?!{_TIME}(?:\t|$))\S": "start end text",
    rf"{_TIME}(,)(?!0\d\d,){_TIME},[^\d\s].*\n\d": "start end text",
}
_TITLE_ROWS = 10
_CTM_FIELD = re.compile(r"[^ \t]+")
_CTM_START = re.compile(
    r"(?:[ \t]*(?:;;.*)?\n)*[ \t]*[^\s;]\S*[ \t]+(?:[A-Za-z]|[\w-]*\d)([ \t]+\d+\.\d*){2}"
    r"[ \t]+\S+(?:[ \t]+[!-~]+)*[ \t]*(?:\n|$)"
)
_KALDI_TAG = re.compile(r"(?<=.)\+(?:[^+/]*[詞辞]|記号|言いよどみ)(?:/.*)?$")
_CTM_NOT_SPEECH = {"<eps>", "<sp>", "<sil>", "<unk>", "<s>", "</s>", "<noise>", "sil", "!sil", "@"}


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """How many lines come before the rows, the delimiter, and the names of the columns."""
    for number, line in enumerate(text[:10_000].split("\n")[:_TITLE_ROWS], 1):
        for delimiter in "\t,;":
            if {"start", "text"} <= set(_keys(line.split(delimiter))):
                return number, delimiter, line.split(delimiter)
    for pattern, names in _NO_HEADER.items():
        if row := re.match(pattern, text[:1000].lstrip(), re.MULTILINE):
            return 0, row[1], names.split()
    return None


def _keys(names: list[str]) -> list[str]:
    """What each column holds, or "". One called "name" has the speakers if no other does."""
    columns = (_COLUMN.fullmatch(name.strip(' "\u3000').lower()) for name in names)
    keys = [(column and column.lastgroup) or "" for column in columns]
    keys = [key.replace("name", "" if "speaker" in keys else "speaker") for key in keys]
    return [key if keys.index(key) == index else "" for index, key in enumerate(keys)]


def is_table(text: str) -> bool:
    return _find_header(text) is not None


def read_table(text: str) -> list[Draft]:
    """A recogniser's or an editor's TSV or CSV, and what a spreadsheet makes of it."""
    if not (header := _find_header(text)):
        raise InputError("line 1: a table needs a header with the columns start, end and text.")
    skipped, delimiter, names = header
    keys, rate, pieces, unused = _keys(names), frame_rate(text), [], set()
    per_second = 1000 if re.search(r"(?i)[_(（ ]ms\b|ミリ秒", " ".join(names)) else None
    for line, cells in _rows("".join(text.split("\n", skipped)[skipped:]), delimiter):
        while len(cells) > len(keys) and not cells[-1].strip():
            cells.pop()
        if not "".join(cells).strip() or (not cells[0][:1].isdigit() and _keys(cells) == keys):
            continue
        if len(cells) > len(keys):  # the text holds the delimiter, and is not quoted
            within = slice(keys.index("text"), keys.index("text") + len(cells) - len(keys) + 1)
            cells[within] = [_unquote(delimiter.join(cells[within]))]
        row = {"start": "missing"} | dict(zip(keys, cells, strict=False))
        pieces.append(_table_piece(row, skipped + line, rate))
        per_second = 1 if ":" in row["start"] else per_second
        rest = zip(names, keys, cells, strict=False)
        unused |= {name for name, key, cell in rest if not key and any(map(str.isalpha, cell))}
    if "speaker" in keys:  # a table does not say whether a person or a diariser named them
        return [Draft(pieces, per_second, exact_speakers=False)]
    if unused:
        warn(f"columns left out: {', '.join(sorted(unused)):.200}. Name the speakers' 'speaker'.")
    return [read_labels(pieces)._replace(per_second=per_second)]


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
    return cell[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', cell) else cell


def _table_piece(row: dict[str, str], line: int, frames_per_second: int) -> Piece:
    cells = [row.get(key, "").strip() for key in ("start", "end", "duration")]
    try:
        start, end, length = (clock_seconds(c, frames_per_second) if c else None for c in cells)
    except ValueError as error:
        raise InputError(
            f"line {line}: the times are {' '.join(cells).strip()!r:.80}. "
            "Write them like 1500, 1.5 or 00:00:01.500."
        ) from error
    if end is None and start is not None and length is not None:
        end = start + length
    return Piece(row.get("text", ""), start, end, row.get("speaker"))


def is_ctm(text: str) -> bool:
    return bool(_CTM_START.match(text[:10_000]))


def read_ctm(text: str) -> list[Draft]:
    """A draft per recording. Where one has several channels, they are its speakers."""
    recordings: dict[str, dict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    for name, channel, word in _ctm_rows(text):
        recordings[name][channel].append(word)
    drafts = []
    for name, channels in recordings.items():
        parts: list[TimedWords] = []
        for channel, words in channels.items():
            parts += utterances(TimedWords.of(words), channel if len(channels) > 1 else None)
        parts = in_time_order(parts) if len(channels) > 1 else parts
        drafts.append(Draft(parts, None, recording=name))
    return drafts


def _ctm_rows(text: str) -> Iterator[tuple[str, str, Piece]]:
    other_alternative = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith(";;"):
            continue
        try:
            name, channel, start, duration, word = _CTM_FIELD.findall(line)[:5]
            if word.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
                other_alternative = word.upper() == "<ALT>"
            elif not other_alternative:
                word, end = _KALDI_TAG.sub("", word), round(float(start) + float(duration), 6)
                word = "" if word.lower() in _CTM_NOT_SPEECH else word
                yield name, channel, Piece(word, float(start), end)
        except ValueError as error:
            raise InputError(
                f"line {number}: a CTM line is 'recording channel start duration word', "
                f"but found {line[:60]!r}. Mend the line."
            ) from error
