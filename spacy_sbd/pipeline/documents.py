"""From a Transcript to a Doc, and from any Doc to the words that models read."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.attrs import SPACY
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..japanese.analysis import analyse
from ..japanese.lexicon import LENGTH, TRAITS
from ..japanese.roles import Trait
from ..japanese.tokenizer import Tokenizer, analyses
from .extensions import PIECES, doc_value

if TYPE_CHECKING:
    from ..transcript.transcript import Transcript

_SPACE = np.uint32(Trait.SPACE)
_SEPARATOR = re.compile(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])")


def to_doc(nlp: Language, transcript: "Transcript") -> Doc:
    """Tokenize a transcript and attach its pieces for `sbd_pauses`. Pass the result to `nlp`."""
    if len(transcript.text) > nlp.max_length:
        raise InputError(
            f"{transcript.source or 'The text'} has {len(transcript.text):,} characters, and the "
            f"limit is {nlp.max_length:,}. Split it into parts."
        )
    attributed = any(speaker is not None for speaker in transcript.speakers)
    if transcript.timing == "none" and not attributed and not transcript.breaks.any():
        return nlp.make_doc(transcript.text)
    pieces = {
        "offsets": transcript.offsets,
        "starts": transcript.starts,
        "ends": transcript.ends,
        "pauses": transcript.pauses,
        "breaks": transcript.breaks,
        "speakers": list(transcript.speakers) if attributed else [],
        "exact_speakers": bool(transcript.exact_speakers),
        "timing": transcript.timing,
    }
    if isinstance(nlp.tokenizer, Tokenizer):
        doc = nlp.tokenizer(transcript.text, _turn_offsets(pieces))
    else:
        doc = nlp.make_doc(transcript.text)
    doc._.set(PIECES, pieces)
    return doc


def word_table(doc: Doc) -> np.ndarray:
    """The lexicon's columns for the mode A words of `doc`, whose lengths add up to its text's.

    These are its tokens if our tokenizer made it. Otherwise the text is analysed afresh, so that
    a model gives the same boundaries whoever tokenized the Doc.
    """
    analysis = analyses.get(doc)
    if analysis is None:
        if len(doc) > 1 and doc.to_array(SPACY)[:-1].all():  # as `Doc(vocab, words)` leaves it
            return _without_separators(doc.text)
        analysis = analyses[doc] = analyse(doc.text, _turn_offsets(doc_value(doc, PIECES)))
    table = analysis.table()
    spaces = np.count_nonzero(table[:, TRAITS] & _SPACE)
    return _without_separators(doc.text) if spaces > 2 + len(table) // 3 else table


def _without_separators(text: str) -> np.ndarray:
    """Spaces after every word or character say nothing, and spoil the analysis."""
    kept = np.ones(len(text) + 1, bool)
    kept[[match.start() for match in _SEPARATOR.finditer(text)]] = False
    table = analyse(_SEPARATOR.sub("", text)).table()
    ends = kept.nonzero()[0][table[:, LENGTH].cumsum()]
    table[:, LENGTH] = np.diff(ends, prepend=0)
    return table


def _turn_offsets(pieces: dict[str, Any] | None) -> list[int]:
    """Where one speaker surely follows another, so that no word may span the place."""
    if pieces is None or not pieces["exact_speakers"]:
        return []
    speakers = np.array(pieces["speakers"], object)
    return pieces["offsets"][1 : len(speakers)][speakers[1:] != speakers[:-1]].tolist()
