"""Takes the reference sentences from text that a person has punctuated."""

import re
from itertools import pairwise

from ...japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS

END_MARKS = "。？！?!"

_TITLE = re.compile(r"^# .*$", re.MULTILINE)
_END = re.compile(rf"[{END_MARKS}][{END_MARKS}」』）)\s]*|\n\s*")
_TO_WORD = (
    "ころ|ても|っても|りあえず|りわけ|もかく|もあれ|もす|もに|もだち|にかく|くに|きに|きどき|"
    "きおり|たんに|ことん|なり|んでも|んだ|んかつ|んこつ|うとう|うも|っさ|っく|つぜん|うてい|ちゅう|れた|ろ|ー"
)
_QUOTING = re.compile(rf"って|と(?!{_TO_WORD})")
# After a plain full stop these open a sentence: "that is to say", "even so", "in that case".
_CONNECTIVE = re.compile(
    r"と[い言云]う(のは|のも|のが|ことは|ことで(?![すご])|わけで|か、|より)|(と|って)ことは|"
    r"と(は[い言云]え|は[い言云]っても|[い言云]っても|(いい|言い|申し)ます[のか]|すると|すれば|するなら|したら|同時に|なると|なれば)"
)
# A quotation that these follow is part of a longer sentence.
_PARTICLE = re.compile(r"[、，]|の|を|が|は(?!い)|に|も(?![うしっち])|など|なん[てぞ]|みたい|です")

_QUOTATION = re.compile(
    "|".join(
        f"{re.escape(left)}[^{left}{right}\n]*{re.escape(right)}"
        for left, right in zip(OPENINGS, CLOSINGS, strict=True)
    )
)
_INNER_STOP = re.compile(rf"[{END_MARKS}](?![{END_MARKS}]{{0,3}}.$)")
_RARE_STOP = re.compile(r"(?!(?<=\d)．\d)[｡．‼⁉]")
_RARE_BRACKETS = str.maketrans("“”｢｣【】", "『』「」（）")


def split_documents(text: str) -> list[str]:
    """A line such as `# title` opens a new talk."""
    return [document for document in _TITLE.split(text) if document.strip()]


def is_quoted(before: str, after: str) -> bool:
    """Whether `after` carries on the sentence in which `before` is a quotation."""
    if before.endswith(("」", "』", "）", ")")):
        return bool(_QUOTING.match(after) or _PARTICLE.match(after))
    return bool(_QUOTING.match(after)) and not _CONNECTIVE.match(after)


def sentence_ends(text: str, *, inside_quotes: bool = True) -> list[int]:
    """Offsets after each 。？！ and line end, except before a quoting と or って, and the end."""
    if not inside_quotes:
        text = _QUOTATION.sub(lambda quotation: _INNER_STOP.sub("・", quotation[0]), text)
    ends = [
        end
        for end in (match.end() for match in _END.finditer(text))
        if not is_quoted(text[max(end - 4, 0) : end].rstrip(), text[end : end + 12])
    ]
    return ends if ends and ends[-1] == len(text) else [*ends, len(text)]


def split_line(line: str) -> list[str]:
    """Sentences that join to `line`. Quotations stay whole, and stops such as ． count too."""
    usual = _RARE_STOP.sub("。", line).translate(_RARE_BRACKETS)
    ends = sentence_ends(usual, inside_quotes=False)
    return [line[start:end] for start, end in pairwise([0, *ends])]


def split_sentences(text: str) -> list[str]:
    """A line end closes a sentence too, unless it follows a comma or the text is hard-wrapped."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    closed = sum(line[-1] in STOPS + CLOSINGS for line in lines)
    # The word stands for the next sentence, so that a final stop is counted like any other.
    stops = len(split_line("".join(lines) + "次")) - 1
    wrapped = closed < len(lines) / 2 and stops > max(2 * closed, len(lines) / 4)
    joined = "".join(line if wrapped or line[-1] in COMMAS else line + "\n" for line in lines)
    return [part for line in joined.split("\n") for part in split_line(line) if part.strip()]
