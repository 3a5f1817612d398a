"""From a Transcript to a Doc."""

from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..japanese.tokenizer import Tokenizer
from ..models.gap_evidence import LONG_SILENCE
from ..transcript.transcript import Break, Transcript
from .extensions import PIECES


def to_doc(nlp: Language, transcript: Transcript) -> Doc:
    """Tokenize a transcript and attach its pieces for `sbd_pauses`. Pass the result to `nlp`.

    If the transcript's sentences are given, every token's `is_sent_start` is set.
    """
    if len(transcript.text) > nlp.max_length:
        raise InputError(
            f"{transcript.source or 'The text'} has {len(transcript.text):,} characters, and the "
            f"limit is {nlp.max_length:,}. Split it into parts."
        )
    if transcript.sentences:
        doc = _with_sentences(nlp, transcript)
    elif (
        transcript.timing == "none" and not transcript.has_speakers and not transcript.breaks.any()
    ):
        return nlp.make_doc(transcript.text)
    elif isinstance(nlp.tokenizer, Tokenizer):
        doc = nlp.tokenizer(transcript.text, turn_offsets(transcript))
    else:
        doc = nlp.make_doc(transcript.text)
    doc._.set(PIECES, transcript.to_dict())
    return doc


def _with_sentences(nlp: Language, transcript: Transcript) -> Doc:
    text, edges = transcript.text, transcript.sentence_edges
    if isinstance(nlp.tokenizer, Tokenizer):
        doc = nlp.tokenizer(text, turn_offsets(transcript))
    else:
        parts = [nlp.make_doc(text[start:end]) for start, end in pairwise(edges)]
        doc = Doc.from_docs(parts, ensure_whitespace=False)
    starts: Any = np.where(np.isin(doc.to_array(IDX), edges), 1, -1).astype(np.uint64)
    return doc.from_array([SENT_START], starts)


def turn_offsets(transcript: Transcript | None) -> list[int]:
    """Where a sentence surely starts, so that no word may span the place."""
    if transcript is None:
        return []
    if transcript.sentences:
        return transcript.sentence_edges[1:-1]
    silent = (transcript.pauses >= LONG_SILENCE) & (transcript.breaks & Break.SEGMENT.value > 0)
    turns = (silent | (transcript.breaks & Break.TURN.value > 0))[1:]
    offsets = transcript.offsets[1:-1][turns]
    if transcript.exact_speakers and transcript.has_speakers:
        offsets = np.union1d(offsets, transcript.speaker_changes)
    return offsets.tolist()
