"""Finds the fillers in a sentence, and takes them out with the marks that belong to them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc, Token

from ..doc.extensions import BREAK, PAUSE, SPEAKER, value_at
from ..japanese import filler_words as fillers
from ..japanese.analysis import analyse
from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS
from ..models.gap_evidence import MIN_SILENCE
from .sentence import Tokens

_OPENING = re.compile("(?=[えまん]|あ[のー〜～]|その|う[ー〜～])")
_TRAIL = re.compile(f"[{COMMAS}…‥ー〜～ ]*")
_MARKS = re.compile(r"\W*")
_MOST_TOKENS = 4
# Sudachi cuts a drawn-out word, such as すげえー or どうー, where its end is spelt like a filler.
_DRAWN_OUT = re.compile(
    "(?:(?<=[かがさざただなはばぱまやゃらわ])あ|(?<=[けげせぜてでねへべぺめれ])え|(?<=いい)え"
    "|(?<=[ぁ-ゖ])[うん])[ー〜～]+"
)
_CONTEXT = 6
_TAG = re.compile("(?<=[とー])(?:です)?ね[ーぇ]*")  # えーとですね


class FillerRemover:
    """Adds to `removed`, and moves or deletes the marks in `added`, as `Wording` takes them."""

    def __init__(self, doc: Doc, text: str, tokens: Tokens, added: dict[int, str]) -> None:
        self._doc, self._text, self._added = doc, text, added
        self._ends = tokens.ends.tolist()
        self._token_at = {offset: index for index, offset in enumerate(tokens.starts.tolist())}
        self.removed: list[tuple[int, int]] = []
        edges = [*tokens.starts[tokens.firsts].tolist(), len(text)]
        for opening, closing in pairwise(edges):
            for start, end in self._runs(opening, closing):
                self._remove(start, end, opening, closing)

    def _runs(self, opening: int, closing: int) -> Iterator[tuple[int, int]]:
        """Each run of fillers in a sentence, with the commas after them."""
        first = end = taken = -1
        for match in _OPENING.finditer(self._text, opening, closing):
            start = match.start()
            if start < taken or start not in self._token_at:
                continue
            if meant := fillers.MEANT.match(self._text, start, closing):
                taken = meant.end()
            elif found := self._filler_end(start, closing):
                if start != end and self._ends_a_word(start, found):
                    continue
                found = self._with_tag(start, found, closing)
                if start != end:
                    if first >= 0:
                        yield first, end
                    first = start
                end = taken = _match_end(_TRAIL, self._text, found, closing)
        if first >= 0:
            yield first, end

    def _filler_end(self, start: int, closing: int) -> int | None:
        text, index = self._text, self._token_at[start]
        for end in reversed(self._ends[index : index + _MOST_TOKENS]):
            if end <= closing and fillers.FILLER.fullmatch(text, start, end):
                return end
        token, end = self._doc[index], self._ends[index]
        before_comma = end < closing and text[end] in COMMAS
        if token.text in fillers.CLIPPED_FILLERS:
            is_filler = token.tag_ == "感動詞-フィラー" or (before_comma and token.text == "ま")
            return end if is_filler else None
        if token.text not in fillers.DEMONSTRATIVES:
            return None
        if before_comma or _MARKS.fullmatch(text, end, closing) or text[end] in "…‥":
            return end
        if not self._modifies(self._doc[index + 1]):
            return end
        self._added.pop(end - 1, None)  # a predicted comma would make a filler of it
        return None

    def _ends_a_word(self, start: int, end: int) -> bool:
        """Whether the sound, said shortly, is the end of the word before it."""
        doc, text = self._doc, self._text
        if not _DRAWN_OUT.fullmatch(text, start, end):
            return False
        previous = doc[self._token_at[start] - 1]
        is_ending = previous.tag_.startswith(("助詞", "助動詞")) and previous.text != "へ"
        if is_ending and text[start] in "あえ":  # ましてえー, ですがあー: whole without it
            return False
        if (
            value_at(doc, BREAK, start)
            or (value_at(doc, PAUSE, start) or 0) >= MIN_SILENCE
            or value_at(doc, SPEAKER, start) != value_at(doc, SPEAKER, previous.idx)
        ):
            return False
        before = text[max(start - _CONTEXT, 0) : start]
        edges = analyse(before + text[start] + "、").lengths().cumsum()
        return len(before) not in edges

    def _with_tag(self, start: int, end: int, closing: int) -> int:
        """The end of a ね or ですね that would be left leaning on nothing."""
        tag = _TAG.match(self._text, end, closing)
        if not tag or self._text[start:end].rstrip("ー") in ("え", "あ"):
            return end
        return tag.end() if tag.end() == closing or tag.end() in self._token_at else end

    def _modifies(self, following: Token) -> bool:
        """Whether あの or その is needed by the word after it."""
        if following.tag_.startswith(("助詞", "助動詞")):  # あのね, あのですね
            return True
        if (value_at(self._doc, PAUSE, following.idx) or 0) >= MIN_SILENCE:
            return False
        if following.tag_ == "副詞":
            return following.text in fillers.NOUN_PHRASE_ADVERBS
        if following.tag_.startswith(("代名詞", "連体詞")):
            return following.norm_ not in fillers.UNMODIFIABLE
        return not following.tag_.startswith(("感動詞", "接続詞"))

    def _remove(self, start: int, end: int, opening: int, closing: int) -> None:
        text, added = self._text, self._added
        before, after = text[max(start - 1, opening) : start], text[end : min(end + 1, closing)]
        if before and after and before in OPENINGS and after in CLOSINGS:
            return  # it is what the quotation is about
        marks = [added.pop(offset) for offset in range(start, end) if offset in added]
        ends_sentence = bool(_MARKS.fullmatch(text, end, closing))
        if ends_sentence and _MARKS.fullmatch(text, opening, start):
            start, end = opening, closing
            for offset in range(start, end):
                added.pop(offset, None)
        elif not before or before in STOPS + OPENINGS:
            end += bool(after) and after in STOPS
        elif ends_sentence or after in STOPS + CLOSINGS:
            start = opening + len(text[opening:start].rstrip(COMMAS + " "))
            added.pop(start - 1, None)
            if marks and marks[-1] in STOPS:
                added[start - 1] = marks[-1]
        elif (before + after).isascii() and (before + after).isalnum():
            added.setdefault(start - 1, " ")
        self.removed.append((start, end))


def is_only_filler(text: str) -> bool:
    return not any(map(str.isalnum, fillers.FILLER.sub("", text)))


def _match_end(pattern: re.Pattern[str], text: str, start: int, limit: int) -> int:
    match = pattern.match(text, start, limit)
    return match.end() if match else start
