"""Typed chat turns to sentences that could have been spoken.

Chat leaves many ends unmarked and spreads a sentence over turns. Plain cases are cut or joined,
and the rest are dropped: a missing turn costs little, a wrong label more.
"""

import re
import zlib
from typing import NamedTuple

from corpus.sentences import cut
from spacy_sbd.training.references.punctuated_text import END_MARKS
from spacy_sbd.transcript.characters import spoken_only

SURNAMES = ("佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺", "山本", "中村", "小林", "加藤", "吉田")

_MENTION = re.compile(r"[@＠]\S+\s*")
_PLACEHOLDER = re.compile(r"[<＜]([A-Z]{2})[>＞]")
_ASIDE = re.compile(r"[（(][^（()）]*[)）]")
_LAUGH = re.compile(
    r"(?<![爆微苦談可失大])笑+(?![いうえおかわっ顔点声み止])|(?<![A-Za-zａ-ｚ])[wｗ]+(?![A-Za-zａ-ｚ])|"
    r"(?:^|(?<=[ぁ-ん…！。]))(?:[爆苦]笑|[汗涙泣])$"
)
# What stands where a mark might: space, dots, notes, stars and emoji.
_BREAK = re.compile(r"(?:[\s…‥⋯♪☆★♡♥\u2600-\u27bf\ufe0f\U0001f300-\U0001faff^＾]|[・.．、。]{2,})+")
_UNSPOKEN = re.compile(r"[^\w、。？！「」『』・〜～%％.．,:：&＆+＋'’ -]|_")
_TAIL = r"[ーぁぇぉっ〜～]*$"
_FINAL = re.compile(
    r"(?:[でま]す|[でま]した|ません|[でま]しょう?|[でま]すか|[たるい]のか|ください|[ねよわ]|かな|"
    r"[だいたるう]な|かも|かしら|じゃん|っけ|だ|った|ない|たい|しい|いい|すごい|てる|[たし]かに|確かに|"
    rf"なるほど|こんにちは|こんばんは|ありがとう|おはよう|[{END_MARKS}]){_TAIL}"
)
_DANGLING = re.compile(r"(?:、|[はをにのとも]|(?<![すた])が|たら|れば|なら|より|しか|ちなみに)$")
_CONNECTIVE = re.compile(r"(?:けど|けれど|ので|のに|から|[がてでし]|とか|たり|ながら|だけ)$")
# A turn that picks up an earlier one, or a phrase that a hesitant ？ has cut in two.
_CONTINUATION = re.compile(
    r"(?:^|[？！])(?:を|が(?![んっ])|は(?![ぁ-ん])|の(?![ぁ-ん])|に(?![ぁ-ん])|とか|みたい[なに])|^(?:って|と思|ね$)"
)
_INTERJECTION = re.compile(r"[あいうえおはへほわんふまぁぇぉっー〜～]{1,5}")


class Turn(NamedTuple):
    speaker: str
    text: str


def spoken_sentences(turns: list[Turn]) -> list[str]:
    sentences: list[str] = []
    opening = ""
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        text = _clean(turn.text)
        goes_on = following and following.speaker == turn.speaker and "@" not in following.text
        if not text:
            opening = ""
            continue
        text, opening = opening + text, ""
        if _CONTINUATION.search(text):
            continue
        if _FINAL.search(text) or _INTERJECTION.fullmatch(text):
            sentences += cut(text)
        elif goes_on and _runs_on(text):
            opening = text
        elif goes_on or _DANGLING.search(text):
            sentences += cut(text)[:-1]
        else:
            sentences += cut(text)
    return sentences


def typed_sentences(turns: list[Turn]) -> list[str]:
    """Cut at marks, line ends and turn ends only, as the test set is defined."""
    return [s for turn in turns for s in cut(_PLACEHOLDER.sub(_surname, turn.text))]


def _surname(placeholder: re.Match[str]) -> str:
    return SURNAMES[zlib.crc32(placeholder[1].encode()) % len(SURNAMES)]


def _runs_on(text: str) -> bool:
    return bool(_DANGLING.search(text) or _CONNECTIVE.search(text))


def _clean(text: str) -> str:
    """The turn with a line end at each unmarked cut, or nothing if it is doubtful."""
    text = _PLACEHOLDER.sub(_surname, _MENTION.sub("", text))
    text = _LAUGH.sub(" ", _ASIDE.sub(lambda m: " " if "笑" in m[0] else "", text))
    text = text.replace("!", "！").replace("?", "？").replace("，", "、")
    cleaned, *stretches = [part for part in _BREAK.split(text) if part] or [""]
    for stretch in stretches:
        if stretch[0] in END_MARKS + "、」" or cleaned[-1] in END_MARKS + "、":
            cleaned += stretch
        elif cleaned[-1].isascii() and stretch[0].isascii():
            cleaned += " " + stretch
        elif _FINAL.search(cleaned):
            cleaned += "\n" + stretch
        elif _DANGLING.search(cleaned) or _INTERJECTION.fullmatch(cleaned):
            cleaned += "、" + stretch
        else:
            return ""
    cleaned = re.sub(r"(?<=[ぁ-ん])[〜～]+", "ー", cleaned).lstrip(END_MARKS + "、")
    cleaned = re.sub(r"(?<=[ぁ-ん])[.．]", "。", cleaned)
    return (
        cleaned if spoken_only(cleaned) and not _UNSPOKEN.search(cleaned.replace("\n", "")) else ""
    )
