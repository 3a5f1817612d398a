"""A transcript once it has been split: what every writer starts from."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.extensions import OVERRULED, PUNCTUATION, read_values
from ..doc.from_transcript import to_doc
from ..japanese.roles import COMMAS, STOPS
from ..pipeline.loading import pipeline_for, punctuator_for
from ..transcript.backchannels import Backchannel, without_backchannels
from ..transcript.transcript import Break, Transcript
from .edited_text import EditedText
from .filler_removal import remove_fillers
from .given import given_doc, with_given_times
from .options import Settings
from .sentence import Sentence, Tokens, read_sentences


@dataclass
class SplitResult:
    """A transcript with its sentences.

    `spans` has each sentence's tokens. `speech`, `doc`, `tokens` and `edited` leave out
    backchannels, so their spans are empty.
    """

    transcript: Transcript
    speech: Transcript
    doc: Doc
    tokens: Tokens
    edited: EditedText
    sentences: list[Sentence]
    spans: list[range]

    @property
    def name(self) -> str:
        return ":".join(filter(None, (self.transcript.source, self.transcript.recording)))


def split_transcript(
    transcript: Transcript, settings: Settings, *, in_place: bool = False
) -> SplitResult:
    """Run the pipeline and read its sentences.

    With `in_place`, backchannels stay in the Doc, where they cut the sentence around them.
    """
    nlp = pipeline_for(settings.nlp)
    if transcript.sentences:
        talk = read_result(nlp, given_doc(nlp, transcript, settings), transcript, settings)
        talk.sentences = with_given_times(talk.sentences, transcript)
        return talk
    speech, backchannels = (transcript, []) if in_place else without_backchannels(transcript)
    doc = settings.detect(nlp, to_doc(nlp, speech))
    return in_order(read_result(nlp, doc, speech, settings), transcript, backchannels, settings)


def in_order(
    result: SplitResult, transcript: Transcript, backchannels: list[Backchannel], settings: Settings
) -> SplitResult:
    """The result for a whole transcript: with its backchannels again, and in the order of time."""
    result.transcript = transcript
    if transcript.timing != "none":
        _put_in_order(result)
    if backchannels:
        _restore(result, backchannels, settings)
    return result


def read_result(nlp: Language, doc: Doc, transcript: Transcript, settings: Settings) -> SplitResult:
    """The sentences of a Doc that has its boundaries, with marks and fillers as `settings` ask."""
    tokens, text = Tokens.of(doc), transcript.text
    added: dict[int, str] = {}
    removed: list[tuple[int, int]] = []
    if settings.punctuate and len(doc):
        marks = read_values(punctuator_for(nlp)(doc), PUNCTUATION)
        ends = tokens.ends[tokens.starts.searchsorted(list(marks))]
        added = dict(zip((ends - 1).tolist(), marks.values(), strict=True))
        stray = tokens.starts.searchsorted(list(read_values(doc, OVERRULED)))
        removed += zip(tokens.starts[stray].tolist(), tokens.ends[stray].tolist(), strict=True)
    removed += remove_fillers(doc, text, tokens, added) if settings.drop_fillers else []
    edited = EditedText(text, removed, added)
    found = read_sentences(doc, tokens, edited, transcript.source, transcript.recording)
    return SplitResult(transcript, transcript, doc, tokens, edited, *found)


def not_before(sentence: Sentence, time: float) -> Sentence:
    """The sentence with times that run forwards from `time`."""
    if sentence.start is None or sentence.end is None:
        return sentence
    start, end = max(time, sentence.start), sentence.end
    if sentence.start < start:
        sentence = replace(sentence, start=start, start_estimated=True)
    if end < start:
        sentence = replace(sentence, end=start, end_estimated=True)
    return sentence


def _put_in_order(result: SplitResult) -> None:
    """Speakers on their own channels or in their own cues may overlap, and then go by the starts
    of their sentences."""
    speech = result.speech
    apart = speech.exact_speakers or speech.timing == "segments"
    turns = set(speech.offsets[:-1][speech.breaks & Break.TURN.value > 0].tolist())
    latest: dict[str | None, float] = {}
    for index, sentence in enumerate(result.sentences):
        voice = sentence.speaker if apart else None
        floor = 0.0 if sentence.start_char in turns else latest.get(voice, 0.0)
        sentence = result.sentences[index] = not_before(sentence, floor)
        latest[voice] = sentence.start or 0.0
    if len(latest) > 1 or turns:
        _sort_by_start(result)


def _restore(result: SplitResult, backchannels: list[Backchannel], settings: Settings) -> None:
    """Put each backchannel after the sentence that it overlaps, and count it in the offsets."""
    positions = [backchannel.position for backchannel in backchannels]
    lifted = [0, *accumulate(len(backchannel.text) for backchannel in backchannels)]
    hosts = sorted((s.start_char, s.start or 0.0) for s in result.sentences)
    result.sentences = [
        replace(
            sentence,
            start_char=sentence.start_char + lifted[bisect_right(positions, sentence.start_char)],
            end_char=sentence.end_char + lifted[bisect_left(positions, sentence.end_char)],
        )
        for sentence in result.sentences
    ]
    for backchannel in backchannels:
        host = bisect_left(hosts, (backchannel.position, -1.0)) - 1
        fallback = hosts[host][1] if host >= 0 else 0.0
        result.sentences.append(_as_sentence(backchannel, result.transcript, fallback, settings))
        result.spans.append(range(0))
    _sort_by_start(result)


def _as_sentence(
    backchannel: Backchannel, transcript: Transcript, fallback: float, settings: Settings
) -> Sentence:
    """`fallback` is the start of the sentence that it stood in, for one that has no time."""
    text = spoken = backchannel.text.rstrip()
    if settings.punctuate:
        text = text.rstrip(COMMAS + "。.")
        text += "。" * (text[-1] not in STOPS)
    start = fallback if backchannel.start is None else backchannel.start
    return Sentence(
        text,
        start,
        max(start, backchannel.end or 0.0),
        backchannel.speaker,
        source=transcript.source,
        recording=transcript.recording,
        start_char=backchannel.offset,
        end_char=backchannel.offset + len(spoken),
        start_estimated=backchannel.start is None,
        end_estimated=backchannel.end is None,
    )


def _sort_by_start(result: SplitResult) -> None:
    order = sorted(range(len(result.spans)), key=lambda index: result.sentences[index].start or 0.0)
    result.sentences = [result.sentences[index] for index in order]
    result.spans = [result.spans[index] for index in order]
