"""The custom attributes, and bulk access to them.

Going through `token._` costs microseconds a token, so these functions use `Doc.user_data` as
spaCy does, and store only values that differ from the default.
"""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

from spacy.tokens import Doc, Token

from ..transcript.transcript import Transcript

START, END = "sbd_start", "sbd_end"
START_ESTIMATED, END_ESTIMATED = "sbd_start_estimated", "sbd_end_estimated"
SPEAKER = "sbd_speaker"
# These describe the gap before the token, so they stay right when a compound is split.
PAUSE, NORMALIZED_PAUSE = "sbd_pause", "sbd_normalized_pause"
BREAK = "sbd_break"
CLAUSE = "sbd_clause"
SCORE = "sbd_score"
SLM_GAIN = "sbd_slm_gain"
PUNCTUATION, OVERRULED = "sbd_punctuation", "sbd_overruled"

# On the Doc: a transcript's pieces until sbd_pauses has read them, and whether its speaker
# changes may be a few characters off until a detector has placed them.
PIECES, LOOSE_SPEAKERS = "sbd_pieces", "sbd_loose_speakers"
# On a reference Doc: the text that it is a copy of, how much it counts in training, and
# whether it is kept from a network.
TALK_ID, WEIGHT, HELD_OUT = "sbd_id", "sbd_weight", "sbd_held_out"

_TOKEN_DEFAULTS = {
    **dict.fromkeys((START, END, SPEAKER, PAUSE, NORMALIZED_PAUSE, CLAUSE, SLM_GAIN)),
    START_ESTIMATED: False,
    END_ESTIMATED: False,
    OVERRULED: False,
    BREAK: 0,
    SCORE: 0.0,
    PUNCTUATION: "",
}
_DOC_DEFAULTS = {PIECES: None, LOOSE_SPEAKERS: False, TALK_ID: None, WEIGHT: 1.0, HELD_OUT: False}

for _name, _default in _TOKEN_DEFAULTS.items():
    Token.set_extension(_name, default=_default, force=True)
for _name, _default in _DOC_DEFAULTS.items():
    Doc.set_extension(_name, default=_default, force=True)


def doc_value(doc: Doc, name: str) -> Any:
    return doc.user_data.get(("._.", name, None, None), _DOC_DEFAULTS[name])  # type: ignore[call-overload]


def pop_doc_value(doc: Doc, name: str) -> Any:
    return doc.user_data.pop(("._.", name, None, None), _DOC_DEFAULTS[name])  # type: ignore[call-overload]


def stored_names(doc: Doc) -> set[str]:
    """The extensions that have a value somewhere in `doc`."""
    return {key[1] for key in doc.user_data if type(key) is tuple and len(key) == 4}


def read_values(doc: Doc, name: str) -> dict[int, Any]:
    """A token extension's values other than the default, by `token.idx`."""
    default = _TOKEN_DEFAULTS[name]
    items: Iterable[tuple[Any, Any]] = doc.user_data.items()
    return {
        key[2]: value
        for key, value in items
        if type(key) is tuple and key[1] == name and value != default and key[3] is None
    }


def value_at(doc: Doc, name: str, offset: int) -> Any:
    """A token extension's value for the token whose `idx` is `offset`."""
    return doc.user_data.get(("._.", name, offset, None), _TOKEN_DEFAULTS[name])  # type: ignore[call-overload]


def write_values(doc: Doc, name: str, offsets: Iterable[int], values: Iterable[Any]) -> None:
    """Set a token extension for the tokens whose `idx` are `offsets`."""
    keys: Iterable[Any] = zip(repeat("._."), repeat(name), offsets, repeat(None), strict=False)
    doc.user_data.update(zip(keys, values, strict=False))


def clear_values(doc: Doc, name: str) -> None:
    for key in [key for key in doc.user_data if type(key) is tuple and key[1] == name]:
        del doc.user_data[key]


def write_default(doc: Doc, name: str) -> None:
    """Store a token extension's default, which changes no value but shows in `stored_names`."""
    write_values(doc, name, [0], [_TOKEN_DEFAULTS[name]])


def transcript_of(doc: Doc) -> Transcript | None:
    """What `to_doc` attached, until sbd_pauses has read it."""
    values = doc_value(doc, PIECES)
    return Transcript.from_dict(values) if values and len(doc) else None
