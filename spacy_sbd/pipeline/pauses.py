"""The `sbd_pauses` component."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from spacy.tokens import Doc

from . import extensions as names
from .component import Component
from .extensions import pop_doc_value, read_values, write_values
from .timing import Timing, normalize_pauses


class PauseSetter(Component):
    """Sets each token's times, speaker and the pause before it from the pieces that `to_doc`
    attached. Without pieces it normalises the `sbd_pause` values that the caller has set."""

    factory = "sbd_pauses"

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            if not doc.user_data:
                continue
            if len(doc) and (pieces := names.doc_value(doc, names.PIECES)):
                _set_from_pieces(doc, Timing(doc, pieces))
            elif given := read_values(doc, names.PAUSE):
                normalized = normalize_pauses(np.array(list(given.values()), float))
                write_values(doc, names.NORMALIZED_PAUSE, given, normalized.tolist())
            # Offsets into the whole text would go stale if the Doc were sliced or joined.
            pop_doc_value(doc, names.PIECES)


def _set_from_pieces(doc: Doc, timing: Timing) -> None:
    offsets = timing.offsets.tolist()
    if times := timing.times():
        starts, ends, estimated_starts, estimated_ends = times
        write_values(doc, names.START, offsets, starts.tolist())
        write_values(doc, names.END, offsets, ends.tolist())
        write_values(
            doc, names.START_ESTIMATED, timing.offsets[estimated_starts].tolist(), repeat(True)
        )
        write_values(
            doc, names.END_ESTIMATED, timing.offsets[estimated_ends].tolist(), repeat(True)
        )
    seconds, breaks = timing.pauses(), timing.breaks()
    known = ~np.isnan(seconds)
    paused = timing.offsets[known].tolist()
    write_values(doc, names.PAUSE, paused, seconds[known].tolist())
    write_values(doc, names.NORMALIZED_PAUSE, paused, normalize_pauses(seconds[known]).tolist())
    write_values(doc, names.BREAK, timing.offsets[breaks > 0].tolist(), breaks[breaks > 0].tolist())
    if timing.pieces["speakers"]:
        write_values(doc, names.SPEAKER, offsets, timing.speakers())
        if not timing.pieces["exact_speakers"]:
            doc._.set(names.LOOSE_SPEAKERS, True)
