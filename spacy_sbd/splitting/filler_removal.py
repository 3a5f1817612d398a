"""Tells fillers from the words that are spelt like them, and takes them out with their marks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc, Token

from ..doc.extensions import BREAK, PAUSE, SPEAKER, value_at
from ..japanese import filler_words as words
from ..japanese.analysis import analyse
from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS
from ..models.gap_evidence import MIN_SILENCE
from ..models.words import REACH_BACK
from .sentence import Tokens

Range = tuple[int, int]  # offsets in the text
Candidate = tuple[int, int, int, int]  # its first token, its range, and its doubt

_JOINED = re.compile(rf"[\w{OPENINGS}]")
_MARKS = re.compile(r"\W*")
_BRACKETS = set(zip(OPENINGS, CLOSINGS, strict=True))
_RAMBLING = 20  # tokens in a sentence


def remove_fillers(doc: Doc, text: str, tokens: Tokens, added: dict[int, str]) -> list[Range]:
    """The ranges of the Doc's `text` to leave out. The marks in `added` are changed to suit."""
    offsets = [*tokens.starts.tolist(), len(text)]
    found = list(_candidates(doc, text, offsets, set(tokens.ends.tolist())))
    places, removed, last_end = [candidate[0] for candidate in found], [], 0
    for first, stop in pairwise([*tokens.firsts.tolist(), len(doc)]):
        opening, closing, upper = offsets[first], offsets[stop], bisect_left(places, stop)
        # Signs of hesitation: each other filler within what a stream keeps, and a long sentence.
        signs = upper - bisect_left(places, first - REACH_BACK) - 1 + (stop - first >= _RAMBLING)
        runs: list[Range] = []
        for _, start, end, doubt in found[bisect_left(places, first) : upper]:
            if doubt <= signs:
                while end < closing and text[end] in COMMAS + "…‥ー〜～ ":
                    end += 1
                goes_on = runs and not text[runs[-1][1] : start].strip(STOPS)
                runs.append((runs.pop()[0] if goes_on else start, end))
        for start, end in runs:
            if (text[start - 1 : start], text[end : end + 1]) in _BRACKETS:
                continue  # it is what the quotation is about
            if _MARKS.fullmatch(text, opening, start) and _MARKS.fullmatch(text, end, closing):
                # A sentence of fillers goes, unless it may be all that its speaker says.
                around = [value_at(doc, SPEAKER, offsets[at]) for at in (first - 1, first, stop)]
                opens_turn = around[0] != around[1] or _MARKS.fullmatch(text, last_end, opening)
                is_whole_turn = opens_turn and around[1] != around[2]
                if not (is_whole_turn if around[1] else words.REPLY.match(text, start)):
                    removed.append((opening, closing))
                    for offset in range(opening, closing):
                        added.pop(offset, None)
            else:
                removed.append(_with_marks(text, start, min(end, closing), opening, closing, added))
            last_end = end
    return removed


def _candidates(doc: Doc, text: str, starts: list[int], ends: set[int]) -> Iterator[Candidate]:
    """The likely fillers. Each is made of whole tokens, which have these `starts` and `ends`."""
    end = 0
    for opening in words.OPENING.finditer(text):
        if (start := opening.start()) < end or starts[index := bisect_left(starts, start)] != start:
            continue
        if meant := words.MEANT.match(text, start):
            end = meant.end()
            continue
        match = words.SPELLING.match(text, start)
        while match and match.end() not in ends:  # えーとても is えー and とても
            match = words.SPELLING.match(text, start, match.end() - 1)
        if match:
            first, end = doc[index], match.end()
            is_joined = _JOINED.match(text, end) and (value_at(doc, PAUSE, end) or 0) < MIN_SILENCE
            following = doc[bisect_left(starts, end, index)] if is_joined else None
            doubt = _doubt(match, first, following, ends)
            if doubt is not None and not _ends_a_word(text, first, following):
                yield index, start, end, doubt


def _doubt(
    match: re.Match[str], first: Token, following: Token | None, ends: set[int]
) -> int | None:
    """How many signs of hesitation it takes to call this a filler; None for a word.

    `following` is the next word, or None if a mark or a pause comes first.
    """
    spelling, text = match[0], match.string
    if len(spelling) == 1 and not first.tag_.startswith(("感動詞", "副詞")):
        return None
    if following is None:
        return 0
    tag, word = following.tag_, following.text
    unmodifiable = (found := words.UNMODIFIABLE.match(text, match.end())) and found.end() in ends
    if tag.startswith(("助詞", "助動詞", "接尾辞")) and not unmodifiable:  # まーくん, あのね
        return None
    if len(spelling) == 1:  # ま and あそこ may be まあ and そこ
        return None if spelling + word[0] == "まあ" else 1
    if spelling not in ("あの", "その") or unmodifiable or tag.startswith(("感動詞", "接続詞")):
        return 0
    if word in words.POINTED_AT or (spelling == "その" and tag == "名詞-数詞"):
        return None
    if spelling == "あの" or tag.startswith(("副詞", "代名詞", "連体詞")):
        return 1
    return 1 if words.BEFORE_SEARCH.search(text, max(first.idx - 5, 0), first.idx) else None


def _ends_a_word(text: str, first: Token, following: Token | None) -> bool:
    """Whether a drawn-out sound, said shortly, ends the word before it: Sudachi cuts すげ/えー."""
    doc, start = first.doc, first.idx
    if not words.DRAWN_OUT.match(text, start) or value_at(doc, BREAK, start):
        return False
    if following is not None and first.nbor(-1).tag_.startswith("助詞"):  # ましてえー次に
        return False
    before, pause = text[max(start - 6, 0) : start], value_at(doc, PAUSE, start) or 0
    edges = analyse(f"{before}{text[start]}、").lengths().cumsum()
    return pause < MIN_SILENCE and len(before) not in edges


def _with_marks(
    text: str, start: int, end: int, opening: int, closing: int, added: dict[int, str]
) -> Range:
    """What goes with a run of fillers, in the sentence from `opening` to `closing`."""
    before, after = text[max(start - 1, opening) : start], text[end : min(end + 1, closing)]
    marks = [added.pop(offset) for offset in range(start, end) if offset in added]
    if not before or before in STOPS + OPENINGS:
        end += bool(after) and after in STOPS
    elif _MARKS.fullmatch(text, end, closing) or after in STOPS + CLOSINGS:
        start = opening + len(text[opening:start].rstrip(COMMAS + " "))
        added.pop(start - 1, None)
        if marks and marks[-1] in STOPS:
            added[start - 1] = marks[-1]
    elif (before + after).isascii() and (before + after).isalnum():
        added.setdefault(start - 1, " ")
    return start, end
