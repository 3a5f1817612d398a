"""Punctuated transcripts, cut into sentences that keep their times and speakers."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from ..errors import InputError
from ..japanese.roles import STOPS
from ..training.punctuated import split_documents, split_line, split_sentences
from ..transcript.backchannels import without_backchannels
from ..transcript.heads import split_head
from ..transcript.transcript import Transcript
from .records import Record, sentence_of, without_unknowns

# A longer mean shows that most sentence ends have no mark, as in much of Whisper's output.
_LONGEST_MEAN = 200


def read_plain(text: str, name: str) -> list[Record]:
    """Text whose lines may open with speaker heads such as `田中：`."""
    return [
        {"id": f"{name}/{number}" if number else name, "sentences": list(_sentences_of(document))}
        for number, document in enumerate(split_documents(text))
    ]


def _sentences_of(document: str) -> Iterator[str | Record]:
    turns: list[tuple[str | None, list[str]]] = [(None, [])]
    for line in document.splitlines():
        speaker, speech = split_head(line.strip())
        if speaker is not None:
            turns.append((speaker, []))
        turns[-1][1].append(speech)
    for speaker, lines in turns:
        for text in split_sentences("\n".join(lines)):
            yield text if speaker is None else {"text": text, "speaker": speaker}


def record_of(transcript: Transcript, name: str) -> Record:
    """An overlapping はい follows the sentence that it overlaps, as in `spacy_sbd.split`."""
    host, backchannels = without_backchannels(transcript)
    ends = _sentence_ends(host)
    if not any(stop in host.text for stop in STOPS) or len(host.text) > _LONGEST_MEAN * len(ends):
        raise InputError(
            "the transcript has few or no 。？！, so its sentences are not known. "
            "Punctuate it first."
        )
    placed = list(zip(ends, _timed_sentences(host, ends), strict=True))
    for own in backchannels:
        piece = without_unknowns({"text": own.text, "start": own.start, "end": own.end})
        placed.append((own.position, sentence_of([piece], own.speaker)))
    # A backchannel sorts with the first sentence that ends at it or later, and stays behind it.
    placed.sort(key=lambda pair: bisect_left(ends, pair[0]))
    sentences = [sentence for _, sentence in placed]
    for before, sentence in pairwise(sentences):
        if before.get("speaker") != sentence.get("speaker"):
            sentence["pieces"][0].pop("continues", None)
    timing = {"timing": "words"} if host.timing == "words" else {}
    return {"id": name, **timing, "sentences": sentences}


def _sentence_ends(transcript: Transcript) -> list[int]:
    """At marks, and at changes of speaker unless those may be a few characters off."""
    speakers = transcript.speakers if transcript.exact_speakers else [None] * len(transcript.starts)
    counts = accumulate((len(list(run)) for _, run in groupby(speakers)), initial=0)
    turns = pairwise(transcript.offsets[list(counts)].tolist())
    sentences = (own for start, end in turns for own in split_line(transcript.text[start:end]))
    return list(accumulate(map(len, sentences)))


def _timed_sentences(transcript: Transcript, ends: list[int]) -> Iterator[Record]:
    """A piece that a sentence ends in is cut there, and the new edge has no time."""
    offsets, starts, stops = (
        own.tolist() for own in (transcript.offsets, transcript.starts, transcript.ends)
    )
    for start, end in pairwise([0, *ends]):
        pieces, speakers = [], Counter[str | None]()
        for row in range(bisect_right(offsets, start) - 1, bisect_left(offsets, end)):
            left, right = max(offsets[row], start), min(offsets[row + 1], end)
            piece = {
                "text": transcript.text[left:right],
                "start": starts[row] if left == offsets[row] else None,
                "end": stops[row] if right == offsets[row + 1] else None,
                "continues": left > offsets[row] or None,
            }
            pieces.append(without_unknowns(piece))
            speakers[transcript.speakers[row]] += right - left
        yield sentence_of(pieces, speakers.most_common(1)[0][0])
