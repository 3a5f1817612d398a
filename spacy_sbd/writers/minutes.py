"""Minutes: each turn in paragraphs, under its speaker and time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from ..splitting.result import SplitResult
from ..splitting.sentence import Sentence
from ..transcript.backchannels import awaits_reply, is_response
from .format_table import Layout
from .marks import full_width_marks
from .text import clock

LONGEST_PARAGRAPH = 600
# With no pause or change of topic to go by, paragraphs come to about the usual length.
_USUAL_PARAGRAPH, _SHORT_PARAGRAPH = 350, 30
# What a sentence's first words say for starting a paragraph with it, where a paragraph costs 1.
_OPENERS = [
    (re.compile(f"(?:(?:はい|えー[っと]*|え|あのー?|まあ|で)、?)*(?:{words})"), gain)
    for words, gain in (
        (
            "さて|ところで|それでは|では(?!な|あり)|次に|次は|次の|続いて|続きまして|最後に|話は?変わ"
            "|ということで|というわけで|第[一二三四五1-9１-９]に|もう[一1１][つ点個]"
            "|[一二三四五1-9１-９](?:つ|点|番)目",
            2.0,
        ),
        ("ちなみに|あと[、はね]|それから|それと|また、|じゃあ|一方|まず|そういえば", 0.7),
        (
            "って|という|と思|みたいな|そう(?:です|なん|そう|する)|なので|だから|ですから|なるほど",
            -0.7,
        ),
    )
]
_GAIN_A_SECOND = 0.5
# The topic is told by words in kanji, katakana or Latin letters, this many to each side.
_TERM, _TERMS_COMPARED = re.compile("[一-鿿々]{2,}|[ァ-ヺー]{3,}|[A-Za-z]{2,}"), 20


def write_minutes(results: list[SplitResult], layout: Layout) -> str:
    blocks = []
    for number, result in enumerate(results, 1):
        if layout.headings or len(results) > 1:
            blocks.append(f"# {result.name or number}")
        for turn in _turns(result.sentences):
            for paragraph in _paragraphs([part for sentence in turn for part in _parts(sentence)]):
                first = paragraph[0]
                time = None if first.start is None else f"[{clock(first.start)[:-4]}]"
                head = " ".join(filter(None, (first.speaker, time)))
                text = "".join(sentence.text for sentence in paragraph).rstrip()
                blocks.append(f"{head}\n{text}" if head else text)
    return "".join(f"{block}\n\n" for block in blocks)


def _turns(sentences: list[Sentence]) -> list[list[Sentence]]:
    """Each speaker's sentences as they are written, with listeners' responses in brackets."""
    turns: list[list[Sentence]] = []
    goes_on = list(sentences)  # for each, the next sentence that is more than a response
    for number in range(len(sentences) - 2, -1, -1):
        if is_response(sentences[number].text):
            goes_on[number] = goes_on[number + 1]
    for sentence, following in zip(sentences, goes_on, strict=True):
        text = full_width_marks(sentence.text).replace("、。", "。")
        host = turns[-1][-1] if turns else None
        if host and _only_listens(sentence, host, following):
            name = f"{sentence.speaker}：" if sentence.speaker else ""
            aside = f"（{name}{text.rstrip('。、 ')}）"
            turns[-1][-1] = replace(host, text=host.text + aside)
            continue
        if not host or host.speaker != sentence.speaker:
            turns.append([])
        turns[-1].append(replace(sentence, text=text + " " * text[-1].isascii()))
    return turns


def _only_listens(sentence: Sentence, host: Sentence, following: Sentence) -> bool:
    """Whether it is a response that overlaps the host's speech, or after which the host goes on."""
    if sentence.speaker == host.speaker or not is_response(sentence.text):
        return False
    if sentence.end and host.end and sentence.end <= host.end:
        return True
    return following.speaker == host.speaker and not awaits_reply(host.text)


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence, cut at commas if it is too long for a paragraph."""
    text, start, end = sentence.text, sentence.start, sentence.end
    if len(text) <= LONGEST_PARAGRAPH:
        yield sentence
        return
    for part in re.finditer(rf".{{1,{_USUAL_PARAGRAPH}}}(?:[、 ]|$)|.{{{_USUAL_PARAGRAPH}}}", text):
        if start is not None and end is not None:
            first, last = (start + (end - start) * at / len(text) for at in part.span())
            sentence = replace(sentence, start=first, end=last)
        yield replace(sentence, text=part[0])


def _paragraphs(turn: list[Sentence]) -> list[list[Sentence]]:
    """The division of a turn that best weighs even lengths against pauses and new topics."""
    if len(turn) == 1:
        return [turn]
    offsets = [0, *accumulate(len(sentence.text) for sentence in turn)]
    gains = [0.0, *_gains(turn)]
    best = [(0.0, 0)]  # for each sentence: the least cost up to it, and the last paragraph's first
    for stop in range(1, len(offsets)):
        choices: list[tuple[float, int]] = []
        for first in range(stop - 1, -1, -1):
            length = offsets[stop] - offsets[first]
            if length > LONGEST_PARAGRAPH and choices:
                break
            cost = 1 + (length / _USUAL_PARAGRAPH) ** 2 + min(_SHORT_PARAGRAPH / length, 2)
            choices.append((best[first][0] + cost - gains[first], first))
        best.append(min(choices))
    edges = [len(turn)]
    while edges[-1]:
        edges.append(best[edges[-1]][1])
    return [turn[first:stop] for first, stop in pairwise(edges[::-1])]


def _gains(turn: list[Sentence]) -> Iterator[float]:
    """For each sentence but the first, what speaks for starting a paragraph with it."""
    found = [_TERM.findall(sentence.text) for sentence in turn]
    terms = list(chain.from_iterable(found))
    for (before, after), at in zip(pairwise(turn), accumulate(map(len, found)), strict=False):
        pause = max((after.start or 0.0) - (before.end or 0.0), 0.0)
        opener = next((gain for words, gain in _OPENERS if words.match(after.text)), 0.0)
        earlier = set(terms[max(at - _TERMS_COMPARED, 0) : at])
        shared = len(earlier.intersection(terms[at : at + _TERMS_COMPARED]))
        topic = 0.3 - 0.15 * min(shared, 6)
        # A doubtful sentence end is a poor place, and so is that before an answer or a response.
        belongs = awaits_reply(before.text) or is_response(after.text)
        yield _GAIN_A_SECOND * pause + opener + topic - 2 * (1 - before.score) - belongs
