"""What opens a line: a speaker's label such as `田中：` or `（姉）`, or a mark such as `>>`.

A file's structure says which labels are speakers: they recur, or nearly every turn has one. Only
where it says nothing does the look of a name count.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..errors import warn
from .assembly import Piece, clean_name
from .dictionary import parts_of_speech
from .transcript import Break

_NAME = r"[^:：。？！?!「」\ud800-\udfff]{1,64}"
_IN_BRACKETS = r"[\[［【(（]([^:：。、\[\]［］【】()（）\ud800-\udfff]{1,40})[\]］】)）]"
# A colon inside a clock time, a ratio, a URL or a path ends no label.
_NUMBERED = r"(?i:話者|発言者|参加者|スピーカー|speaker|spk)[ _-]?(?:\d+|[A-Z?])"
_STYLES = {
    "colon": re.compile(
        rf"(?:{_IN_BRACKETS}|({_NUMBERED}|[A-Z]\d+(?!.\d\d)|{_NAME}(?!(?<=\d).\d)))[:：](?![/\\:])"
    ),
    "brackets": re.compile(_IN_BRACKETS),
}
_TURN_MARK = re.compile(r"(?:(>>+|＞＞+|≫|[-‐－–—―](?![-‐－–—―>\d]))|[・•●■](?![・•●■])|\* ) ?")
MAY_OPEN = re.compile(r"[-‐－–—―>＞≫・•●■*\[［【(（]|[^:：。\n]{1,64}[:：]")
# A clause, a list item or a date is no name.
_PHRASE = re.compile(
    r"[ぁ-ゖ]、|^\d+\. |\d[年/-]\d+[月/-]\d|\d月 ?\d"
    r"|(?:です|ます|した|とおり|通り|ように|たとえば|つまり|から|まで|を|(?<![ぁ-ゖ])は|[れの]は)$"
)
_SOUND = re.compile(r"(?i)(?:[のい]声|音|音楽|笑い?|拍手|歓声|ため息|沈黙|ジングル|BGM|\bSE)$")
# A heading such as 予算, a number or a clause needs more proof than a name such as 2班 丁田.
_DOUBTFUL = re.compile(r"[一-龥々ァ-ー]+|\d+|(?:[^ぁ-ゖ]*[ぁ-ゖ]){8}.*|[A-Z]{3,}")
_ROLE = re.compile(
    rf"{_NUMBERED}|[A-ZＡ-Ｚ]\d*|[A-Z][a-z]+,? [A-Z][a-z]+.*|.*(?:iPhone|iPad)"
    r"|(?:.*(?:さん|さま|くん|ちゃん|[様氏君長員者師生役官手主部課室局係])|[父母兄姉弟妹夫妻客私僕]"
    r"|司会|進行|ゲスト|ホスト|男性?|女性?|子ども|一同|ナレーション|ナレーター|インタビュアー"
    r"|オペレーター)[ \dA-ZＡ-Ｚ]*"
)
_NOT_PEOPLE = re.compile(r".*(?:[出欠]席者|参加者|担当者|対象者|[\d一二三全内外]部)")
_NOT_IN_NAMES = {"動詞", "助動詞", "形容詞", "副詞", "接続詞", "感動詞", "代名詞"}
_DIARISERS_LABEL = re.compile(_NUMBERED)
_LIKELY_NAME = re.compile(r"(?:[^ぁ-ゖ:：、。？！「」]*[ぁ-ゖ]){0,7}[^ぁ-ゖ:：、。？！「」]*")
_LONGEST_LIVE_NAME = 24  # twice as many Latin letters
_MOST, _MANY = 0.75, 0.25  # shares of a file's turns that open with a label
_BRACKETS_HOLD = 3.0  # seconds: subtitles name a speaker anew after a longer silence


@lru_cache(maxsize=10_000)
def looks_like_name(label: str) -> bool:
    """Whether it is a person's name, a role or a numbered speaker, in any file."""
    name = re.sub(r"(?<=.) ?[(（].*", "", label)
    if _ROLE.fullmatch(name):
        return not _NOT_PEOPLE.fullmatch(name)
    # The honorific makes Sudachi read 林 or 山口 as a person.
    tags = parts_of_speech(name + "さん")
    return any(tag[2] == "人名" for tag in tags) and not _NOT_IN_NAMES & {tag[0] for tag in tags}


def may_be_name(line: str) -> bool:
    """Whether a line has the shape of a display name."""
    closed = sum(map(line.count, "(（[［【")) == sum(map(line.count, ")）]］】"))
    return bool(re.fullmatch(_NAME, line)) and closed and not _PHRASE.search(line)


def are_exact(speakers: Iterable[str | None]) -> bool:
    """False if some are a diariser's numbers, since its changes of speaker may be misplaced."""
    return not any(name and _DIARISERS_LABEL.fullmatch(name) for name in set(speakers))


def opening_length(line: str) -> int:
    """How many characters of a live line must have come before its label can be read."""
    start = line[: _LONGEST_LIVE_NAME * (2 if line[:_LONGEST_LIVE_NAME].isascii() else 1)]
    length = name.end() if (name := _LIKELY_NAME.match(start)) else 0
    return length + (3 if line[length : length + 1] in (":", "：") else 1)


class _Label(NamedTuple):
    style: str
    name: str
    end: int


def _labels(line: str, start: int) -> Iterator[_Label]:
    for style, pattern in _STYLES.items():
        found = pattern.match(line, start)
        if found and (name := _name_in(found[found.lastindex or 0])):
            yield _Label(style, name, found.end())


@lru_cache(maxsize=10_000)
def _name_in(label: str) -> str | None:
    name = clean_name(label)
    return name if name and may_be_name(name) else None


class Turns:
    """Follows who is speaking. Let it `survey` a whole file, or what has come of a stream, and
    then read the lines or cues in order."""

    def __init__(self) -> None:
        self.speaker: str | None = None
        self._style = ""  # of the label that named `speaker`
        self._turns = 0
        self._labelled: Counter[str] = Counter()  # turns, by the style of their label
        self._uses: Counter[tuple[str, str]] = Counter()
        self._recurring: set[str] = set()  # styles
        self._last: list[tuple[str, str]] = []
        self._repeats = False  # whether a label comes again with no change of speaker
        self._heard_until = 0.0
        self._warned = False
        self.found_any = False  # whether a surveyed line may have a label or a mark

    def survey(self, turns: Iterable[Sequence[str]]) -> None:
        """Count the labels in these cues or paragraphs, each given as its stripped lines."""
        for lines in turns:
            self._turns += 1
            for number, line in enumerate(lines):
                if not MAY_OPEN.match(line):
                    continue
                self.found_any, mark = True, _TURN_MARK.match(line)
                found = [label[:2] for label in _labels(line, mark.end() if mark else 0)]
                for key in found:
                    self._uses[key] += 1
                    self._labelled[key[0]] += not number
                    if self._uses[key] > 1:
                        self._recurring.add(key[0])
                if found and not number:
                    self._repeats |= found == self._last
                    self._last = found

    def read_line(self, line: str, *, opens_cue: bool = False) -> tuple[int, int]:
        """Update `speaker`. Return how many characters are no speech, and the `Break` flags."""
        if not MAY_OPEN.match(line):
            return 0, 0
        mark = _TURN_MARK.match(line)
        skip, flags = (mark.end(), Break.TURN.value) if mark else (0, 0)
        if mark and mark[1]:  # someone else, whereas a bullet is the same person's next item
            self.speaker, self._style = None, ""
        labels = sorted(_labels(line, skip), key=lambda label: -self._labelled[label.style])
        for label in labels:
            if self._is_speaker(label, opens_cue):
                self.speaker, self._style = label.name, label.style
                return label.end, flags
        for label in labels:
            if label.style == self._style and not _SOUND.search(label.name):
                self.speaker, self._style = None, ""
                if not self._warned:
                    warn(f"cannot tell whether {label.name!r} is a speaker, so it stays as text.")
                self._warned = True
        return skip, flags

    def _is_speaker(self, label: _Label, opens_cue: bool) -> bool:
        if label.style == "brackets" and _SOUND.search(label.name):
            return False
        share = self._labelled[label.style] / self._turns if self._turns > 1 else 0
        if share >= _MOST or (share >= _MANY and label.style in self._recurring):
            if self._uses[label[:2]] > 1 or (opens_cue and share >= _MOST):
                return True
            if not _DOUBTFUL.fullmatch(label.name) and (share >= _MOST or label.style == "colon"):
                return True
        return looks_like_name(label.name)

    def read_cue(self, cue: Piece) -> list[Piece]:
        """A piece for each turn in the cue, without its label. Only the outer edges are timed."""
        has_labels = "colon" in self._recurring and self._labelled["colon"] >= _MANY * self._turns
        if cue.speaker is not None and not has_labels:  # the format names the speakers
            return [cue]
        lines = lines_of(cue)
        names_every_cue = self._repeats and self._labelled[self._style] >= _MOST * self._turns
        silence = (cue.start or 0) - self._heard_until
        if names_every_cue or (self._style == "brackets" and silence > _BRACKETS_HOLD):
            self.speaker = None
        self.speaker, self._heard_until = cue.speaker or self.speaker, cue.end or float("inf")
        if len(lines) == 1 and _STYLES["brackets"].fullmatch(lines[0]):  # a note, not a label
            self.speaker = None if self._style == "brackets" else self.speaker
            return [cue._replace(speaker=self.speaker)]
        turns: list[tuple[str | None, int, list[str]]] = []
        flags = cue.breaks
        for number, line in enumerate(lines):
            skip, turn = self.read_line(line, opens_cue=not number)
            flags |= turn
            if not line[skip:].strip():
                continue
            if flags or not turns or self.speaker != turns[-1][0]:
                turns.append((self.speaker, flags, []))
            turns[-1][2].append(line[skip:])
            flags = 0
        pieces = [Piece("\n" + "\n".join(said), None, None, *who) for *who, said in turns]  # type: ignore[arg-type]
        if pieces:
            pieces[0] = pieces[0]._replace(start=cue.start)
            pieces[-1] = pieces[-1]._replace(end=cue.end)
        return pieces


def lines_of(cue: Piece) -> list[str]:
    """The cue's lines that hold anything, stripped."""
    return [line for line in map(str.strip, cue.text.split("\n")) if line]
