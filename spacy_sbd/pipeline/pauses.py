"""The `sbd_pauses` component."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..doc import extensions as names
from ..doc.extensions import pop_doc_value, read_values, transcript_of, write_values
from ..doc.token_times import TokenTimes, normalize_pauses
from .component import Component

# A token extension's name, the offsets of some tokens, and their values.
Values = tuple[str, Iterable[int], Iterable[Any]]


class PauseSetter(Component):
    """Sets each token's times, speaker and the pause before it from the pieces that `to_doc`
    attached. Without pieces it normalises the `sbd_pause` values that the caller has set."""

    factory = "sbd_pauses"

    def predict(self, docs: Sequence[Doc]) -> list[list[Values]]:
        """For each Doc, the values of each extension. Times and pauses are in seconds."""
        return [list(_values(doc)) if doc.user_data else [] for doc in docs]

    def set_annotations(self, docs: Sequence[Doc], predictions: list[list[Values]]) -> None:
        """Write what `predict` gave for these Docs, and drop their pieces."""
        for doc, extensions in zip(docs, predictions, strict=True):
            for name, offsets, values in extensions:
                write_values(doc, name, offsets, values)
            # Offsets into the whole text would go stale if the Doc were sliced or joined.
            pieces = pop_doc_value(doc, names.PIECES)
            if pieces and not pieces["exact_speakers"]:
                doc._.set(names.LOOSE_SPEAKERS, True)


def _values(doc: Doc) -> Iterator[Values]:
    transcript = transcript_of(doc)
    if transcript is None:
        if given := read_values(doc, names.PAUSE):
            normalized = normalize_pauses(np.array(list(given.values()), float))
            yield names.NORMALIZED_PAUSE, given, normalized.tolist()
        return
    tokens = TokenTimes(doc, transcript)
    offsets = tokens.offsets.tolist()
    if times := tokens.times():
        starts, ends, estimated_starts, estimated_ends = times
        yield names.START, offsets, starts.tolist()
        yield names.END, offsets, ends.tolist()
        yield names.START_ESTIMATED, tokens.offsets[estimated_starts].tolist(), repeat(True)
        yield names.END_ESTIMATED, tokens.offsets[estimated_ends].tolist(), repeat(True)
    seconds, breaks = tokens.pauses(), tokens.breaks()
    known = ~np.isnan(seconds)
    paused = tokens.offsets[known].tolist()
    yield names.PAUSE, paused, seconds[known].tolist()
    yield names.NORMALIZED_PAUSE, paused, normalize_pauses(seconds[known]).tolist()
    yield names.BREAK, tokens.offsets[breaks > 0].tolist(), breaks[breaks > 0].tolist()
    if transcript.has_speakers:
        yield names.SPEAKER, offsets, tokens.speakers()
