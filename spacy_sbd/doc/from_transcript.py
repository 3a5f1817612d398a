"""From a Transcript to a Doc."""

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..japanese.tokenizer import Tokenizer
from ..transcript.transcript import Break, Transcript
from .extensions import PIECES


def to_doc(nlp: Language, transcript: Transcript) -> Doc:
    """Tokenize a transcript and attach its pieces for `sbd_pauses`. Pass the result to `nlp`."""
    if len(transcript.text) > nlp.max_length:
        raise InputError(
            f"{transcript.source or 'The text'} has {len(transcript.text):,} characters, and the "
            f"limit is {nlp.max_length:,}. Split it into parts."
        )
    if transcript.timing == "none" and not transcript.has_speakers and not transcript.breaks.any():
        return nlp.make_doc(transcript.text)
    if isinstance(nlp.tokenizer, Tokenizer):
        doc = nlp.tokenizer(transcript.text, turn_offsets(transcript))
    else:
        doc = nlp.make_doc(transcript.text)
    doc._.set(PIECES, transcript.to_dict())
    return doc


def turn_offsets(transcript: Transcript | None) -> list[int]:
    """Where one speaker surely follows another, so that no word may span the place."""
    if transcript is None:
        return []
    turns = transcript.breaks[1:] & Break.TURN.value > 0
    if transcript.exact_speakers and transcript.has_speakers:
        speakers = np.array(transcript.speakers, object)
        turns |= speakers[1:] != speakers[:-1]
    return transcript.offsets[1:-1][turns].tolist()
