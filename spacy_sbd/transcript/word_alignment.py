"""Fits a recogniser's timed words to the text that it displays."""

from itertools import accumulate, pairwise
from typing import Any

from ..errors import InputError
from .assembly import Piece, TimedWords

LONGEST_ALIGNED_TEXT = 300_000


def timed_by(segment: Piece, words: TimedWords) -> Piece | TimedWords:
    """The segment's text with its words' times, or the segment itself if they have none.

    The text wins where the two differ: it has the marks, the numerals and a person's corrections.
    """
    if segment.speaker is not None:
        words = words._replace(speaker=segment.speaker)
    if words.starts.count(None) == len(words.starts) and not any(words.speakers or ()):
        return segment
    if "".join(words.texts) == segment.text:
        return words._replace(separated=False) if words.separated else words
    return (segment.text.strip() and _align(segment.text, words)) or segment


def _align(text: str, words: TimedWords) -> TimedWords | None:
    """Give each character of `text` to a word. Text that no word accounts for has no time."""
    from rapidfuzz.distance import Levenshtein

    spoken = ["".join(word.split()) for word in words.texts]
    visible = [index for index, character in enumerate(text) if not character.isspace()]
    if max(len(text), sum(map(len, spoken))) > LONGEST_ALIGNED_TEXT:
        raise InputError(
            f"a segment of over {LONGEST_ALIGNED_TEXT:,} characters differs from its word list. "
            "Transcribe the recording in parts."
        )
    word_at = [number for number, word in enumerate(spoken) for _ in word]
    shown = "".join(text.split())
    # Per shown character, the first and last word that it stands for.
    spans: list[tuple[int, int] | None] = []
    for said, seen, equal in _blocks(Levenshtein.opcodes("".join(spoken), shown, score_hint=64)):
        if equal:
            spans += [(word_at[index], word_at[index]) for index in said]
            continue
        span = (word_at[said[0]], word_at[said[-1]]) if said else None
        inside_word = 0 < said.start < len(word_at) and (
            word_at[said.start - 1] == word_at[said.start]
        )
        if inside_word and not said:
            span = spans[-1]
        # Closing marks stay untimed here, and `join` hands them to the word before.
        spans += [span] * len(seen)
    return _regroup(text, visible, spans, words) if any(spans) else None


def _blocks(opcodes: Any) -> list[tuple[range, range, bool]]:
    """Equal and differing stretches in turn, as ranges in the words and in the text."""
    blocks: list[tuple[range, range, bool]] = []
    for tag, said_from, said_to, seen_from, seen_to in opcodes:
        if tag != "equal" and blocks and not blocks[-1][2]:
            said, seen, _ = blocks.pop()
            said_from, seen_from = said.start, seen.start
        blocks.append((range(said_from, said_to), range(seen_from, seen_to), tag == "equal"))
    return blocks


def _regroup(
    text: str, visible: list[int], spans: list[tuple[int, int] | None], words: TimedWords
) -> TimedWords:
    """One word per run of characters that share a word."""
    groups: list[tuple[int, int] | None] = []
    sizes: list[int] = []
    for span in spans:
        last = groups[-1] if groups else None
        if span and last and span[0] <= last[1]:
            groups[-1] = (last[0], span[1])
        elif not groups or span or last:
            groups.append(span)
            sizes.append(0)
        sizes[-1] += 1
    cuts = [0, *(visible[count] for count in accumulate(sizes[:-1])), len(text)]
    speakers = words.speakers
    return words._replace(
        texts=[text[start:end] for start, end in pairwise(cuts)],
        starts=[group and words.starts[group[0]] for group in groups],
        ends=[group and words.ends[group[1]] for group in groups],
        speakers=speakers and [group and speakers[group[0]] for group in groups],
        separated=False,
    )
