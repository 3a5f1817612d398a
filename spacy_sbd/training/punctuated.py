"""Takes the reference sentences from text that a person has punctuated."""

import re

from ..japanese.roles import CLOSINGS, COMMAS, OPENINGS, STOPS

_TITLE = re.compile(r"^# .*$", re.MULTILINE)
_QUOTATION = re.compile(rf"[{OPENINGS}][^{OPENINGS}{CLOSINGS}\n]*[{CLOSINGS}]")
# Sentences open with ということで, ところで and とても, so only these count as quoting.
_QUOTING = re.compile(
    r"(?:って|と(?:[、言思聞書考尋答話]|い[うっいわ](?!こと|わけ|のは|のも)|おっしゃ))"
)


def split_documents(text: str) -> list[str]:
    """A line such as `# title` opens a new talk."""
    return [document for document in _TITLE.split(text) if document.strip()]


def sentence_ends(text: str) -> list[int]:
    """The offsets after each 。？！ that is not inside a quotation or before a quoting と."""
    masked = _QUOTATION.sub(lambda match: "・" * len(match[0]), text)
    stops = re.finditer(rf"(?!(?<=\d)．\d)[{STOPS}]+[{CLOSINGS}]*", masked)
    return [stop.end() for stop in stops if not _QUOTING.match(text, stop.end())]


def split_sentences(text: str) -> list[str]:
    """A line end closes a sentence too, unless it follows a comma or the text is hard-wrapped."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    closed = sum(line[-1] in STOPS + CLOSINGS for line in lines)
    wrapped = closed < len(lines) / 2 and len(sentence_ends(text)) > max(2 * closed, len(lines) / 4)
    joined = "".join(line if wrapped or line[-1] in COMMAS else line + "\n" for line in lines)
    sentences = []
    for line in joined.split("\n"):
        ends = sentence_ends(line)
        sentences += [line[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]
    return [sentence for sentence in sentences if sentence.strip()]
