"""Aozora Bunko: plays, talks and dialogue-rich fiction, in modern kana."""

import re
from collections import Counter
from collections.abc import Iterator

from corpus.archives import Archive, Files, read_ids, stem
from corpus.documents import Document
from corpus.sentences import cut
from spacy_sbd.training.references.punctuated_text import END_MARKS, is_quoted
from spacy_sbd.training.references.reference import Reference

KINDS = {
    f"cards/{author}/files/{work}/{work}.txt": kind
    for kind in ("fiction", "plays", "talks")
    for author, work in (name.split("/") for name in read_ids(f"aozora_{kind}"))
}
ARCHIVE = Archive(
    "aozorabunko_text",
    KINDS.keys(),
    "edc15449a5da90188f570e676a63eee3cf3bd01e8f83da1e32c6c4467e1009ec",
)
MAX_OLD_KANA = 0.001
MIN_DIALOGUE = 0.25
MIN_LINES_OF_A_ROLE = 3

_MARKUP = re.compile(r"《[^》]*》|［＃[^］]*］|｜")
_DIRECTION = re.compile(r"（[^（）]*）")
_OLD_KANA = re.compile(r"[ゐゑ]|[思云言]ふ|やう[なにだで]|[あなだか]つた|でせう|ませう")
_SPEECH = re.compile(r"([^\s、。「」（]{1,10})(?:\s+(.+)|「(.+)」)")
_DIALOGUE = re.compile(r"「[^」]*」")
_OPENING_QUOTATION = re.compile(rf"(?:^|(?<=[{END_MARKS}」]))\s*「[^「」]*」", re.MULTILINE)
_DOTS = "[…‥―]+"
# Missing glyphs, repeat signs, and dots, dashes or stops that may or may not end a sentence.
_DOUBTFUL = re.compile(r"[※／＼ゝゞヽヾ…‥―×＊〔〕（）\ufffd]|。(?!」|』|$)")
_RUNS_INTO_SPEECH = re.compile(r".「[^」]*」?$")
_ENDED = re.compile(rf"[{END_MARKS}」』]$")


def convert(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        kind = KINDS[path]
        body = _body(content.decode("cp932", errors="replace"))
        if len(_OLD_KANA.findall(body)) > MAX_OLD_KANA * len(body):
            continue
        if kind == "fiction" and len("".join(_DIALOGUE.findall(body))) < MIN_DIALOGUE * len(body):
            continue
        text = _spoken_lines(body) if kind == "plays" else _paragraphs(body)
        yield Document(f"aozora_{kind}", "train", Reference(stem(path), _sentences(text)))


def _body(text: str) -> str:
    text = re.split(r"-{20,}", text.replace("\r\n", "\n"), maxsplit=2)[-1]
    return _MARKUP.sub("", text.partition("\n底本：")[0])


def _spoken_lines(body: str) -> str:
    """The lines that open with the name of a recurring role, without it."""
    lines = (_DIRECTION.sub("", line).rstrip() for line in body.splitlines())
    speeches = [match for line in lines if (match := _SPEECH.fullmatch(line))]
    roles = Counter(speech[1] for speech in speeches)
    return "\n".join(s[2] or s[3] for s in speeches if roles[s[1]] >= MIN_LINES_OF_A_ROLE)


def _paragraphs(body: str) -> str:
    """Prose without headings, and with a line end wherever a closing 」 ends a sentence."""
    lines = (line.strip() for line in _DIRECTION.sub("", body).splitlines())
    text = "\n".join(line for line in lines if re.search(rf"[{END_MARKS}「」]|、$", line))
    text = text.replace("、\n", "、")

    def end_line(quotation: re.Match[str]) -> str:
        after = text[quotation.end() : quotation.end() + 12]
        # A short quotation with no mark may be a name, as in 「坊っちゃん」以来.
        spoken = len(quotation[0]) > 12 or re.search(f"[ぁ-ん{END_MARKS}…]」", quotation[0])
        ends = spoken and not is_quoted("」", after) and not re.match("[でだへや。]|から", after)
        return quotation[0] + "\n" * bool(ends)

    return _OPENING_QUOTATION.sub(end_line, text)


def _sentences(text: str) -> list[str]:
    text = re.sub(
        rf"(?m)(?:^|(?<=[{END_MARKS}「、]))[ 　]*{_DOTS}|{_DOTS}(?=[{END_MARKS}」、])", "", text
    )
    whole = (s for s in cut(text) if _ENDED.search(s) and not _DOUBTFUL.search(s))
    # Narration that runs into a quotation with no と is two sentences to the ear.
    return [s for s in whole if not _RUNS_INTO_SPEECH.search(s)]
