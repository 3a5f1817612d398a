"""What opens a line: a speaker's label such as `田中：` or `（姉）`, or a mark such as `>>`.

A file's structure says which labels are speakers: they recur, or nearly every turn has one. Only
where it says nothing does the look of a name count.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..errors import warn
from .assembly import Draft, Piece, clean_name
from .dictionary import parts_of_speech
from .transcript import Break

_NAME = r"[^:：。？！「」\ud800-\udfff]{1,64}"
_IN_BRACKETS = r"[\[［【(（]([^:：。、\[\]［］【】()（）\ud800-\udfff]{1,40})[\]］】)）]"
NUMBERED = r"(?i:話者|発言者|参加者|スピーカー|speaker|spk)[ _-]?(?:\d+|[A-Z?])"
_STYLES = {
    # A colon inside a clock time, a ratio, a URL or a path ends no label.
    "colon": re.compile(
        rf"(?:{_IN_BRACKETS}|({NUMBERED}|[A-Z]\d+(?!.\d\d)|{_NAME}(?!(?<=\d).\d)))(?:：|:(?![/\\:]))"
    ),
    "brackets": re.compile(_IN_BRACKETS),
}
_TURN_MARK = re.compile(r"(?:(>>+|＞＞+|≫|[-‐－–—―](?![-‐－–—―>\d]))|[・•●■](?![・•●■])|\* ) ?")
MAY_OPEN = re.compile(r"[-‐－–—―>＞≫・•●■*\[［【(（]|[^:：。\n]{1,64}[:：]")
# A clause, a reply, a list item, a heading or a date has not the shape of a name.
_PHRASE = re.compile(
    r"[ぁ-ゖ][、?!]|^\d+\. |^#|\d[年/-]\d\d?[月/-]\d|\d月 ?\d"
    r"|(?:です|ます|した|とおり|通り|ように|たとえば|つまり|から|まで|ながら|を|の話|[a-z][?!]"
    r"|(?<![ぁ-ゖ])[はで]|(?:[こそあど]れ|..の)は)$|[一-龥ァ-ー]{2}[はがをにへ][一-龥ァ-ー]"
    r"|^(?:はい|うん|ええ|いいえ|そう|おはよう|こん(?:にち|ばん)は|ありがとう|なるほど)$"
)
# The numbers of a list and, in brackets, sounds and notes. They leave the speaker as it is.
_ITEM = r"(?:手順|議題|議案|[例注問図表]|その|ステップ|Step) ?\d+|第.{1,3}[章節回条話]"
_SOUND = r"[いき]声|(?:..|[物足爆雑騒])音|音楽|笑い?|拍手|歓声|ため息|沈黙|ジングル|BGM|\bSE|ＳＥ"
_NOTES = {"colon": re.compile(_ITEM), "brackets": re.compile(rf"{_ITEM}|.*(?:{_SOUND})|[例注a-z]")}
# A heading such as 予算, a number or a clause needs more proof than a name such as 2班 丁田.
_DOUBTFUL = re.compile(r"[一-龥々ァ-ー]+|\d+|(?:[^ぁ-ゖ]*[ぁ-ゖ]){8}.*|[A-Z]{3,}")
_ROLE = re.compile(
    rf"{NUMBERED}|[A-ZＡ-Ｚ]\d*|[A-Z][a-z]+,? [A-Z][a-z]+.*|.*(?:iPhone|iPad|のPC)"
    r"|(?:.*(?:さん|さま|くん|ちゃん|[様氏君長員者師生役官手主部課室局係])|[父母兄姉弟妹夫妻客私僕]"
    r"|司会|進行|ゲスト|ホスト|男性?|女性?|子ども|一同|ナレーション|ナレーター|インタビュアー"
    r"|オペレーター)[ \dA-ZＡ-Ｚ]*"
)
_NOT_PEOPLE = re.compile(r".*(?:[出欠]席者|参加者|担当者|対象者|[\d一二三全内外]部)")
_NOT_IN_NAMES = {"動詞", "助動詞", "形容詞", "副詞", "接続詞", "感動詞", "代名詞"}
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


@lru_cache(maxsize=10_000)
def may_be_name(line: str) -> bool:
    """Whether a line has the shape of a display name."""
    return bool(re.fullmatch(_NAME, line)) and _is_closed(line) and not _PHRASE.search(line)


def _is_closed(text: str) -> bool:
    return sum(map(text.count, "(（[［【")) == sum(map(text.count, ")）]］】"))


def are_exact(speakers: Iterable[str | None]) -> bool:
    """False if some are a diariser's numbers, since its changes of speaker may be misplaced."""
    return not any(name and re.fullmatch(NUMBERED, name) for name in set(speakers))


def opening_length(line: str) -> int:
    """How many characters of a live line must have come before its label can be read."""
    start = line[: _LONGEST_LIVE_NAME * (2 if line[:_LONGEST_LIVE_NAME].isascii() else 1)]
    length = name.end() if (name := _LIKELY_NAME.match(start)) else 0
    return length + (3 if line[length : length + 1] in (":", "：") else 1)


def _labels(line: str, start: int) -> Iterator[tuple[str, str, int]]:
    """The style, name and end of each way to read a label at `start`.

    Before the half-width colon that meeting tools write, a name may have any shape.
    """
    for style, pattern in _STYLES.items():
        found = pattern.match(line, start)
        name = found and clean_name(found[found.lastindex or 0])
        if not found or not name or _NOTES[style].fullmatch(name):
            continue
        if may_be_name(name) or (found[0][-1] == ":" and _is_closed(name)):
            yield style, name, found.end()


class Turns:
    """Follows who is speaking. Let it `survey` a whole file, or what has come of a stream, and
    then read the lines or cues in order."""

    def __init__(self) -> None:
        self.speaker: str | None = None
        self.found_any = False  # whether a surveyed line may have a label or a mark
        self._style = ""  # of the label that named `speaker`
        self._turns = 0
        self._labelled: Counter[str] = Counter()  # turns, by the style of their label
        self._uses: Counter[tuple[str, str]] = Counter()
        self._recurring: Counter[str] = Counter()  # labels, by style
        self._first: list[tuple[str, str]] = []  # the labels of the first and the latest turn
        self._last = self._first
        self._repeats = False  # whether a label comes again with no change of speaker
        self._has_people = False
        self._heard_until = 0.0
        self._flags = 0  # for the next speech
        self._warned = False

    def survey(self, turns: Iterable[Sequence[str]]) -> None:
        """Count the labels in these cues or paragraphs, each given as its stripped lines."""
        for lines in turns:
            for number, line in enumerate(lines):
                labels = []
                if MAY_OPEN.match(line):
                    self.found_any, mark = True, _TURN_MARK.match(line)
                    labels = [label[:2] for label in _labels(line, mark.end() if mark else 0)]
                found = [label for label in labels if may_be_name(label[1])]
                self._turns += bool(found) or not (number or labels)
                if found:
                    self._uses.update(found)
                    self._labelled.update(style for style, _ in found)
                    again = {style: name for style, name in found if self._uses[style, name] == 2}
                    self._recurring.update(again.keys())
                    self._has_people |= "colon" in again and looks_like_name(again["colon"])
                    self._repeats |= found == self._last
                    self._first, self._last = found if self._turns == 1 else self._first, found

    def read_line(self, line: str, *, opens_cue: bool = False) -> tuple[int, int]:
        """Update `speaker`. Return how many characters are no speech, and the `Break` flags."""
        if not MAY_OPEN.match(line):
            return 0, 0
        mark = _TURN_MARK.match(line)
        skip, flags = (mark.end(), Break.TURN.value) if mark else (0, 0)
        if mark and mark[1]:  # someone else, whereas a bullet is the same person's next item
            self.speaker, self._style = None, ""
        labels = sorted(_labels(line, skip), key=lambda label: -self._labelled[label[0]])
        for style, name, end in labels:
            if self._is_speaker(style, name, opens_cue):
                self.speaker, self._style = name, style
                return end, flags
        for style, name, _ in labels:
            if style == self._style and may_be_name(name):
                if not self._warned:
                    warn(f"cannot tell whether {name!r} is a speaker, so it stays as text.")
                self.speaker, self._style, self._warned = None, "", True
        return skip, flags

    def _is_speaker(self, style: str, name: str, opens_cue: bool) -> bool:
        share = self._labelled[style] / self._turns if self._turns > 1 else 0
        if opens_cue and share >= _MOST:
            return True
        # Long turns make labels rare, but then the first speaker and another come again.
        dialogue = self._recurring[style] > 1 and any(self._uses[one] > 1 for one in self._first)
        regular = dialogue or (style in self._recurring and share >= _MANY)
        fits = (share >= _MOST or (regular and style == "colon")) and not _DOUBTFUL.fullmatch(name)
        recurs = regular and self._uses[style, name] > 1
        return may_be_name(name) and (fits or recurs or looks_like_name(name))

    def read_cue(self, cue: Piece) -> list[Piece]:
        """A piece for each turn in the cue, without its label. Only the outer edges are timed.

        A speaker whom the format names holds until the next. Labels then count only if people's
        names recur among them.
        """
        if cue.speaker is not None:
            self.speaker, self._style = cue.speaker, ""
            if not self._has_people:
                return [cue]
        lines = lines_of(cue._replace(text=cue.text.replace("[SPEAKER_TURN]", "\n>>")))
        names_every_cue = self._repeats and self._labelled[self._style] >= _MOST * self._turns
        is_note = len(lines) == 1 and _STYLES["brackets"].fullmatch(lines[0])
        silence = (cue.start or 0) - self._heard_until
        if names_every_cue or (self._style == "brackets" and (is_note or silence > _BRACKETS_HOLD)):
            self.speaker = None
        self._heard_until = cue.end or float("inf")
        self._flags |= cue.breaks
        turns: list[tuple[str | None, int, list[str]]] = []
        for number, line in enumerate(lines):
            skip, turn = (0, 0) if is_note else self.read_line(line, opens_cue=not number)
            self._flags |= turn
            if line[skip:].strip():
                if self._flags or not turns or self.speaker != turns[-1][0]:
                    turns.append((self.speaker, self._flags, [""]))
                turns[-1][2].append(line[skip:])
                self._flags = 0
        return cue.cut(("\n".join(said), speaker, flags) for speaker, flags, said in turns)


def read_labels(cues: Sequence[Piece]) -> Draft:
    """A file's cues, rows or segments, with the labels in their text taken for speakers."""
    turns = Turns()
    turns.survey(map(lines_of, cues))
    pieces = [piece for cue in cues for piece in turns.read_cue(cue)]
    return Draft(pieces, exact_speakers=are_exact(piece.speaker for piece in pieces))


def lines_of(cue: Piece) -> list[str]:
    """The cue's lines that hold anything, stripped."""
    return [line for line in map(str.strip, cue.text.split("\n")) if line]
