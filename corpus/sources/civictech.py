"""Civictech Idobata Cast: a podcast that a model transcribed, in many Markdown layouts."""

import json
import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed, split_of, stem
from corpus.documents import Document
from corpus.sentences import OPENING, cut
from corpus.stops import join_marked, normalise, plausible_sentences
from spacy_sbd.training.references.reference import Reference

ARCHIVE = Archive(
    "civictech-idobata-cast",
    listed("data/transcripts/{}.json", "civictech"),
    "5736f5f8b884d5dd3e430d2d832ef8f4cd2c43b28cb9c4c95088906689f8b548",
    origin="tetsuji1122/civictech-idobata-cast/c7a2774af3f04884562bc985a8e58b5172ca8224",
)
MIN_TURNS = 8

_TIME = r"\d+:\d\d(?::\d\d)?"
_TIMES = re.compile(rf"^[\[(（【]?{_TIME}(?:\s*[-–〜~]\s*(?:{_TIME})?)?[\])）】]?\s*")
_SPEAKER = re.compile(
    r"^(?:[^、。：:]{0,20}[：:]|\w{1,4}(?:、\w{1,4})+：|[\[【][^\]】]{1,15}[\]】])\s*"
)
_BOLD_HEAD = re.compile(r"^\*\*[^*。]*\*\*[：:]?\s*")
_NOTE = re.compile(r"（[^（）]*）|\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】")
_LAYOUT = re.compile(r"#|[*-]\s|\d+\.\s|---|※")
_JINGLE = re.compile("入り?口を広げ|雑談形式")
_ROLL_CALL = re.compile("お届け|お送り|始まり")


def convert(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        split = split_of("civictech", stem(path))
        turns = _turns(json.loads(content)["transcript"])
        if len(turns) >= MIN_TURNS:
            sentences = cut("\n".join(turns))[OPENING:]
            if split == "train":
                sentences = _for_training(sentences)
            yield Document("civictech", split, Reference(stem(path), sentences))


def _turns(transcript: str) -> list[str]:
    """What was said, without the transcriber's preface, headings, notes and closing summary."""
    lines = [line.strip() for line in transcript.splitlines()]
    lines = [line for line in lines if line and not _LAYOUT.match(line)]
    first = next((n for n, line in enumerate(lines[:20]) if _JINGLE.search(line)), None)
    turns = []
    opened = False
    for number, line in enumerate(lines[first:]):
        words = _BOLD_HEAD.sub("", _TIMES.sub("", line))
        words = _SPEAKER.sub("", _TIMES.sub("", _NOTE.sub("", words.replace("*", "")).strip()))
        headed = words != _NOTE.sub("", line)
        if words and (headed or opened or (number == 0 and first is not None)):
            turns.append(normalise(words))
        opened = opened or headed
    thanks = [n for n, turn in enumerate(turns) if "ありがとうございま" in turn]
    return turns[: thanks[-1] + 1] if thanks and thanks[-1] > 0.8 * len(turns) else turns


def _for_training(sentences: list[str]) -> list[str]:
    """Drop the rest of the roll call, and turns that break off: the sentence may yet go on."""
    calls = [n for n, sentence in enumerate(sentences[:6]) if _ROLL_CALL.search(sentence)]
    talk = sentences[calls[-1] + 1 if calls else 0 :]
    return plausible_sentences(join_marked(s.removesuffix("、") for s in talk))
