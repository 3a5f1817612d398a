"""Punctuated transcripts, cut into sentences that keep their times and speakers."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from ...errors import InputError
from ...japanese.roles import STOPS
from ...transcript.backchannels import without_backchannels
from ...transcript.speaker_labels import Turns
from ...transcript.transcript import Break, Transcript
from .punctuated_text import split_documents, split_line, split_sentences
from .reference import Reference, main_speaker

# A longer mean shows that most sentence ends have no mark, as in much of Whisper's output.
_LONGEST_MEAN = 200


def read_plain(text: str, name: str) -> list[Reference]:
    """Text whose lines may open with speaker labels such as `田中：`."""
    return [
        _plain_reference(document, f"{name}/{number}" if number else name)
        for number, document in enumerate(split_documents(text))
    ]


def _plain_reference(document: str, name: str) -> Reference:
    turns: list[tuple[str | None, list[str]]] = [(None, [])]
    lines, labels = [line.strip() for line in document.splitlines()], Turns()
    labels.survey([line] for line in lines if line)
    for line in lines:
        skip, _ = labels.read_line(line)
        if skip or labels.speaker != turns[-1][0]:
            turns.append((labels.speaker, []))
        turns[-1][1].append(line[skip:])
    said = [(who, text) for who, lines in turns for text in split_sentences("\n".join(lines))]
    texts = [text for _, text in said]
    transcript = Transcript.from_pieces(texts, speakers=[who for who, _ in said])
    return Reference(name, texts, transcript=transcript if transcript.has_speakers else None)


def reference_of(transcript: Transcript, name: str) -> Reference:
    """An overlapping はい follows the sentence that it overlaps, as in `spacy_sbd.split`."""
    if transcript.sentences:
        return _given_reference(transcript, name)
    host, backchannels = without_backchannels(transcript)
    edges = _sentence_edges(host)
    too_long = len(host.text) > _LONGEST_MEAN * (len(edges) - 1)
    if too_long or not any(stop in host.text for stop in STOPS):
        raise InputError(
            "the transcript has few or no 。？！, so its sentences are not known. "
            "Punctuate it first."
        )
    # Only pauses are kept as evidence of a break: spaces tend to follow the marks.
    host = replace(host, breaks=host.breaks * 0 + (host.timing == "segments") * Break.SEGMENT.value)
    if not host.exact_speakers:
        voices = [main_speaker(host.slice(*span)) for span in pairwise(edges)]
        sentence_of_piece = (bisect_left(edges, at + 1) - 1 for at in host.offsets[:-1].tolist())
        speakers = tuple(voices[number] for number in sentence_of_piece)
        host = replace(host, speakers=speakers, exact_speakers=True)
    following = defaultdict(list)
    for backchannel in backchannels:
        following[edges[bisect_left(edges, backchannel.position, 1)]].append(backchannel)
    sentences, parts, done = [], [], 0
    for start, end in pairwise(edges):
        sentences.append(host.text[start:end])
        if end in following or end == edges[-1]:
            parts.append(host.slice(done, end))
            done = end
        for _, _, text, began, ended, speaker in following.get(end, ()):
            sentences.append(text)
            fields = {"speakers": [speaker], "breaks": host.breaks[0]}
            parts.append(Transcript.from_pieces([text], [began], [ended], **fields))
    return Reference(name, sentences, transcript=Transcript.concatenate(parts))


def _given_reference(transcript: Transcript, name: str) -> Reference:
    edges = transcript.sentence_edges
    texts = [transcript.text[start:end] for start, end in pairwise(edges)]
    if transcript.offsets.tolist() != edges:
        return Reference(name, texts, transcript=replace(transcript, sentences=()))
    # Times that only sentences have would give the answer away.
    untimed = Transcript.from_pieces(texts, speakers=transcript.speakers)
    return Reference(name, texts, transcript=untimed if untimed.has_speakers else None)


def _sentence_edges(transcript: Transcript) -> list[int]:
    """At marks, and at changes of speaker unless those may be a few characters off."""
    speakers = transcript.speakers if transcript.exact_speakers else [None] * len(transcript.starts)
    counts = accumulate((len(list(run)) for _, run in groupby(speakers)), initial=0)
    turns = pairwise(transcript.offsets[list(counts)].tolist())
    texts = (text for start, end in turns for text in split_line(transcript.text[start:end]))
    return [0, *accumulate(map(len, texts))]
