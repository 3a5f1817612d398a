"""Parses JSON and XML, and turns broken data or a service's failure into a clear message."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element

from ..errors import InputError, warn
from ..transcript.transcript import Transcript
from .json_fields import Json, find

_JSON_START = re.compile(r"""\s*(?:\{\s*(?:["'}]|$)|\[\s*(?:[{"]|\[\s*[\d"{\[]|\]?\s*$))""")
_NEXT_VALUE = re.compile(r"[^\s,\ufeff\x1a]")
# AmiVoice's WebSocket log has an event letter on each line. A is a final result.
_EVENT_LOG = re.compile(r"(?:[A-Za-z](?: .*)?\n)*?[AU] \{")
_FINAL_EVENT = re.compile(r"^A (.*)", re.MULTILINE)

_UNFINISHED = {"failed", "error", "queued", "started", "processing", "in_progress", "running"}
_NO_SPEECH = {"o", "NoMatch", "InitialSilenceTimeout", "EndOfDictation"}
_TIME_KEY = re.compile(
    r"(?i)(?:start|begin|end|offset|from|onset|ts|t0|time_?stamps?)"
    r"(?:$|_(?!char|estimated)|time|ms|sec)|time$|開始"
)
_SPEAKER_KEY = re.compile(
    r"(?i)(?:speaker|spk|talker|participant|role|話者|発言者)s?_?(?:id|name|label|tag|no|名)?s?$|name$"
)
_REASON = "error.message|error|message|error_message|err_msg|FailureReason|Message|detail"


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(text) or _EVENT_LOG.match(text[:10_000]))


def parse_quickly(data: bytes) -> list[Any] | None:
    """The common case, one well-formed UTF-8 document, straight from its bytes."""
    import orjson

    try:
        value = orjson.loads(data) if data[:1] in (b"{", b"[") else None
    except orjson.JSONDecodeError:
        return None
    return [value] if isinstance(value, dict) or (value and isinstance(value[0], dict)) else None


def parse(text: str) -> list[Any]:
    """One document, JSON Lines, or objects one after another. NaN and raw line breaks pass."""
    if _EVENT_LOG.match(text[:10_000]):
        text = "\n".join(_FINAL_EVENT.findall(text))
    decoder = json.JSONDecoder(strict=False)
    values, position = [], 0
    try:
        while found := _NEXT_VALUE.search(text, position):
            value, position = decoder.raw_decode(text, found.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}, column {error.colno}: broken JSON ({error.msg}). The file may "
            "be cut short; save it again, or pass --from text if it is plain text."
        ) from error
    except RecursionError as error:
        raise InputError("JSON nested 1,000 levels deep is not a transcript.") from error
    return values


def as_records(values: list[Any]) -> list[Json]:
    """The objects at the top of the documents, once it is clear that none reports a failure."""
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    if not items:
        raise InputError("the JSON holds no results. Check that the recogniser finished.")
    records = [_record(item) for item in items]
    heard = [record for record in records if not is_silence(record)]
    for record in heard or records:
        if status := _status(record):
            reason = " ".join(": ".join(map(str, [status, *find(record, _REASON)])).split())
            raise InputError(
                f"the recogniser reported no result ({reason.rstrip(':'):.300}). "
                "Save the response of a job that has finished successfully."
            )
    return heard


def is_silence(record: Any) -> bool:
    """Whether a service says that it heard no speech."""
    return isinstance(record, dict) and _status(record) in _NO_SPEECH


def _record(item: Any) -> Json:
    if isinstance(item, dict):
        # Google wraps a finished operation's result, and AWS a job's state.
        inner = item.get("response") or item.get("TranscriptionJob")
        return inner if isinstance(inner, dict) else item
    # `json` writes faster-whisper's older named tuples as arrays.
    if isinstance(item, list) and len(item) == 11 and isinstance(item[4], str):
        rows = next((field for field in (item[-1], item[-2]) if isinstance(field, list)), [])
        words = [{"start": row[0], "end": row[1], "word": row[2]} for row in rows]
        return {"start": item[2], "end": item[3], "text": item[4], "words": words}
    raise InputError(
        f"JSON of an unknown shape: found a {type(item).__name__} where a recogniser writes an "
        "object. Give the recogniser's own output."
    )


def _status(record: Json) -> str | None:
    """What a service says in place of success, if anything."""
    if record.get("error"):
        return "error"
    for key in ("status", "TranscriptionJobStatus"):
        if isinstance(record.get(key), str) and record[key].lower() in _UNFINISHED:
            return record[key]
    if isinstance(status := record.get("RecognitionStatus"), str) and status != "Success":
        return status
    if record.get("done") is False:
        return "not done"
    code = record.get("err_code") or (not record.get("text") and record.get("code"))
    return code if code and isinstance(code, str) else None


def warn_of_unused_fields(records: Sequence[Json], transcripts: Sequence[Transcript]) -> None:
    """Name the fields that seem to hold times or speakers, if the transcripts have none."""
    for what, pattern, wanted, found in (
        ("times", _TIME_KEY, "'start' and 'end'", (t.timing != "none" for t in transcripts)),
        ("speakers", _SPEAKER_KEY, "'speaker'", (t.has_speakers for t in transcripts)),
    ):
        keys = () if any(found) else filter(pattern.match, _filled_keys(records, 6))
        if key := next(iter(keys), None):
            warn(f"the {what} in {key!r:.40} cannot be used. Give each segment {wanted}.")


def _filled_keys(value: Any, depth: int) -> Iterator[str]:
    """The keys that have a value, going by the first few items of each list."""
    if depth and isinstance(value, list | tuple):
        for item in value[:3]:
            yield from _filled_keys(item, depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            filled = not isinstance(item, bool | dict) and item not in (None, "", [], "UU", "?")
            if filled and (key != "name" or "text" in value):
                yield key
            yield from _filled_keys(item, depth - 1)


WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Readers index their input freely, so a missing key or a wrong type surfaces here."""
    try:
        yield
    except InputError:
        raise
    except WRONG_SHAPE as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"not valid as {what}: {cause[:200]}. Check that the data is complete and unedited."
        ) from error


def parse_xml(text: str) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        return fromstring(text.lstrip())
    except ParseError as error:
        raise InputError(f"broken XML ({error}). Save or copy the file again.") from error
    except DefusedXmlException as error:
        raise InputError("XML that declares entities is refused. Remove them.") from error
