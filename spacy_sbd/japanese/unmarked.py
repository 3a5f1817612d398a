"""Reads the words around a doubtful stop as if it were not there.

A wrong stop spoils the analysis, and so hides its own fault: in 来なかっ。たんです, たん
becomes a noun. The stop stays in the text, between words that are analysed without it.
"""

import numpy as np

from ..transcript.characters import from_codes, to_codes
from .analysis import analyse
from .lexicon import LENGTH, ROLE, TRAITS
from .roles import PAUSING, Role, Trait, role_set

# A stop after these leaves the analysis as it would be without.
_SURE_ENDS = role_set(Role.POLITE, Role.PAST, Role.FINAL_PARTICLE, Role.INTERJECTION)


def doubtful_stops(table: np.ndarray) -> np.ndarray:
    """For each row of a lexicon table, whether it is a doubtful stop or a comma beside one."""
    traits = table[:, TRAITS]
    pausing = traits & PAUSING > 0
    runs = np.flatnonzero(np.diff(pausing, prepend=False, append=False)).reshape(-1, 2)
    first, after = runs[(runs[:, 0] > 0) & (runs[:, 1] < len(table))].T
    stops = np.append(0, (traits & Trait.STOP.value > 0).cumsum())
    words = (traits[first - 1] | traits[after]) & (Trait.SILENT | Trait.LATIN).value == 0
    chosen = words & (stops[after] > stops[first]) & ~_SURE_ENDS[table[first - 1, ROLE]]
    steps = np.zeros(len(table), np.int8)
    steps[first[chosen]], steps[after[chosen]] = 1, -1
    return steps.cumsum() > 0


def read_past_stops(
    table: np.ndarray, doubtful: np.ndarray, text: str, cuts: list[int]
) -> np.ndarray:
    """The table of `text` with the words around its `doubtful` rows analysed afresh.

    No word spans an offset in `cuts`. Nor does one span a stop, which may yet prove right: the
    stop is then read as written, and gets `Trait.IN_WORD` if that was a word of the dictionary.
    """
    lengths = table[:, LENGTH].astype(np.intp)
    offsets, codes = lengths.cumsum() - lengths, to_codes(text)
    table, hidden = table.copy(), doubtful & ~np.isin(offsets + lengths, cuts)
    # Other marks part the text into stretches, of which only a few are read again.
    ends = (table[:, TRAITS] & PAUSING > 0) & ~hidden
    stretches = ends.cumsum() - ends
    while hidden.any():
        again = np.isin(stretches, stretches[hidden]) & ~hidden
        places = np.flatnonzero(again.repeat(lengths))
        inner = np.setdiff1d(places.searchsorted(cuts), [0, len(places)]).tolist()
        analysis = analyse(from_codes(codes[places]), inner)
        sizes = analysis.lengths()
        starts, lasts = places[sizes.cumsum() - sizes], places[sizes.cumsum() - 1]
        rows = np.flatnonzero(hidden)
        around = starts.searchsorted(offsets[rows]) - 1
        spanned = lasts[around] > offsets[rows]
        if not spanned.any():
            order = np.append(offsets[~again], starts).argsort()
            return np.concatenate([table[~again], analysis.table()])[order]
        for row, word in zip(rows[spanned], analysis.rows[around[spanned]], strict=True):
            entry = analysis.lexicon.entries[word]
            if entry.reading != entry.surface.lower() and not entry.tag.endswith("数詞"):
                table[row, TRAITS] |= Trait.IN_WORD.value
        hidden[rows[spanned]] = False
    return table
