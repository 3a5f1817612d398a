"""Fits a recogniser's timed words to the text that it displays."""

from itertools import groupby, pairwise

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
    if max(len(text), sum(map(len, spoken))) > LONGEST_ALIGNED_TEXT:
        raise InputError(
            f"a segment of over {LONGEST_ALIGNED_TEXT:,} characters differs from its word list. "
            "Transcribe the recording in parts."
        )
    word_at = [number for number, word in enumerate(spoken) for _ in word]
    edits = Levenshtein.opcodes("".join(spoken), "".join(text.split()), score_hint=64)
    # Per shown character, the first and last word that it stands for.
    spans: list[tuple[int, int] | None] = []
    for equal, run in groupby(edits, lambda edit: edit.tag == "equal"):
        block = list(run)
        at, count = block[0].src_start, block[-1].dest_end - block[0].dest_start
        if said := word_at[at : block[-1].src_end]:
            spans += zip(said, said, strict=True) if equal else [(said[0], said[-1])] * count
        else:  # closing marks stay untimed here, and `join` hands them to the word before
            inside_word = 0 < at < len(word_at) and word_at[at - 1] == word_at[at]
            spans += [spans[-1] if inside_word else None] * count
    return _regroup(text, spans, words) if any(spans) else None


def _regroup(text: str, spans: list[tuple[int, int] | None], words: TimedWords) -> TimedWords:
    """One word per run of characters that share a word."""
    visible = (index for index, character in enumerate(text) if not character.isspace())
    groups, cuts = spans[:1], [0]
    for index, span in list(zip(visible, spans, strict=True))[1:]:
        last = groups[-1]
        if span and last and span[0] <= last[1]:
            groups[-1] = (last[0], span[1])
        elif span or last:
            groups.append(span)
            cuts.append(index)
    return words._replace(
        texts=[text[start:end] for start, end in pairwise([*cuts, len(text)])],
        starts=[group and words.starts[group[0]] for group in groups],
        ends=[group and words.ends[group[1]] for group in groups],
        speakers=words.speakers and [group and words.speakers[group[0]] for group in groups],
        separated=False,
    )
