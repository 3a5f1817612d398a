"""Put the speech of parallel channels or tiers into one order."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from .pieces import Piece, Words

# Shorter silences stay inside an utterance, so that two people talking at once are not shuffled.
_UTTERANCE_GAP = 0.5


def utterances(words: Words, speaker: object) -> Iterator[Words]:
    """Cut one channel's words, timed in seconds, at its longer silences."""
    starts, ends = words.starts, words.ends
    cuts = [
        index
        for index in range(1, len(starts))
        if None not in (starts[index], ends[index - 1])
        and float(starts[index]) - float(ends[index - 1]) >= _UTTERANCE_GAP
    ]
    for first, stop in pairwise([0, *cuts, len(starts)]):
        run = slice(first, stop)
        yield Words(words.texts[run], starts[run], ends[run], None, speaker, True, breaks=0)


def in_time_order(parts: Iterable[Piece | Words]) -> list[Piece | Words]:
    """Sort by start. An untimed part stays behind the one that it followed."""
    keyed, time = [], 0.0
    for part in parts:
        starts = part.starts if isinstance(part, Words) else [part.start]
        time = next((float(start) for start in starts if start is not None), time)
        keyed.append((time, part))
    return [part for _, part in sorted(keyed, key=lambda pair: pair[0])]
