"""The table of recognisers that write JSON. `json_fields.py` explains its columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ..errors import warn
from ..transcript.times import Silence
from .json_fields import Fields, Json, Producer, Table, find

_FUNASR_TOKEN = re.compile(r"<\|[^|]*\|>|([A-Za-z0-9']+|\w)")


def _listed(texts: Sequence[str], spans: Sequence[Sequence[Any]]) -> Sequence[Json]:
    """Words, from their texts and their (start, end)."""
    return [{"word": text, "timestamp": span} for text, span in zip(texts, spans, strict=True)]


def _is_vosk(record: Json) -> Any:
    if list(record) == ["text"]:
        return are_words(str(record["text"]).split())
    return find(record, "result.0.word|alternatives.0.text|monologues|partial")


def _is_assemblyai(record: Json) -> Any:
    named = "audio_url" in record or {"status", "language_code"} <= record.keys()
    return named and "segments" not in record and "text" in record


def _openai_events(records: Sequence[Json]) -> Sequence[Json]:
    """The closing event repeats the segments, if there were any."""
    segments = [record for record in records if record.get("type") == "transcript.text.segment"]
    return segments or [record for record in records if record["type"].endswith(".done")]


def _is_google(record: Json) -> Any:
    files = list(record["results"].values()) if isinstance(record.get("results"), dict) else []
    batch = find(files, "*.inlineResult|*.transcript.results|*.uri")
    return batch or find(record, "results.*.alternatives")


def _google(records: Sequence[Json]) -> Iterator[Json]:
    """A record for each audio file."""
    for record in records:
        results = record["results"]
        for name, file in results.items() if isinstance(results, dict) else [(None, record)]:
            found = find(file, "inlineResult.transcript.results|transcript.results|results")
            if not found:
                raise ValueError(f"{name} has no transcript here; give the file that was saved")
            yield {"file": name, "results": _google_results(found[0])}


def _google_results(results: Sequence[Json]) -> Sequence[Json]:
    best = [{**each, **each["alternatives"][0]} for each in results if each.get("alternatives")]
    lists = [result.get("words") or [] for result in best]
    if len(lists) > 1 and lists[0] and lists[-1]:
        first, again = (_GOOGLE_WORD.read(Table(words[:1])) for words in (lists[0], lists[-1]))
        # With diarisation, version 1 ends on a result that lists every word again.
        if any(again.speakers or ()) and first[:3] == again[:3]:
            taken = 0
            for result, words in zip(best[:-1], lists, strict=False):
                result["words"] = lists[-1][taken : (taken := taken + len(words))]
            best[-1] = {"words": lists[-1][taken:]}
    for result in best:
        words = result.get("words")
        if words and find(words[0], _GOOGLE_WORD.end) and not find(words[0], _GOOGLE_WORD.start):
            result["words"] = [{**words[0], "startTime": 0}, *words[1:]]  # a zero is left out
    return best


def _deepgram(records: Sequence[Json]) -> Sequence[Json]:
    """A record for each channel. A live session has metadata between its results."""
    return [
        {**channel["alternatives"][0], "channel": find(record, "channel_index.0") or [number]}
        for record in records
        if record.get("type", "Results") == "Results" and record.get("is_final") is not False
        for number, channel in enumerate(find(record, "results.channels.*") or [record["channel"]])
    ]


def _speechmatics(records: Sequence[Json]) -> Sequence[Json]:
    """A record for each channel."""
    final = [r for r in records if r.get("message", "AddTranscript") == "AddTranscript"]
    words = [word for record in final for word in record["results"]]
    words.sort(key=lambda word: word.get("channel", ""))
    channels = groupby(words, lambda word: word.get("channel"))
    return [{"channel": name, "words": list(own)} for name, own in channels]


def _watson(records: Sequence[Json]) -> Sequence[Json]:
    for best in find(records, "*.results.*.alternatives.0"):
        stamps = best.get("timestamps") or []
        best["words"] = _listed([stamp[0] for stamp in stamps], [stamp[1:] for stamp in stamps])
    return list(records)


def _sherpa(records: Sequence[Json]) -> Iterator[Json]:
    """Tokens and their onsets are parallel lists. Where those start again, so does a recording."""
    number, latest = 1, 0
    for record in records:
        onsets = [[record.get("start_time", 0) + time] for time in record["timestamps"]]
        if onsets:  # some models give none
            number, latest = number + (onsets[0][0] < latest), onsets[-1][0]
        words = _listed(record["tokens"], onsets) if onsets else []
        yield {"text": record["text"], "words": words, "number": number}


def _funasr(records: Sequence[Json]) -> Iterator[Json]:
    """`timestamp` has a span for each token of the text, where tokens can be counted."""
    for record in records:
        for part in record.get("sentence_info") or [record]:
            text, spans = find(part, "text|sentence")[0], part.get("timestamp") or []
            ways = part.get("words"), text.split(), list(filter(None, _FUNASR_TOKEN.findall(text)))
            tokens = next((way for way in ways if way and len(way) == len(spans)), None)
            edges = {"start": spans[0][0], "end": spans[-1][1]} if spans else {}
            if spans and not tokens and "start" not in part:
                warn("'timestamp' does not have a time for each token, so only its ends are used.")
            words = _listed(tokens, spans) if tokens else None
            yield {**edges, **part, "key": record.get("key"), "words": words}


def _named_speakers(records: Sequence[Json]) -> Sequence[Json]:
    """Premiere lists its speakers' names apart from their ids."""
    names = {one.get("id"): one.get("name") for one in find(records, "*.speakers.*")}
    segments = find(records, "*.segments.*")
    return [{**one, "speaker_name": names.get(one.get("speaker"))} for one in segments]


def _chunks(records: Sequence[Json]) -> Sequence[Json]:
    """A Transformers pipeline that was asked for word times gives a chunk for each."""
    final = (record for record in records if False not in find(record, "is_final|isFinal|final"))
    return [{"words": r["chunks"]} if are_words(find(r, "chunks.*.text")) else r for r in final]


def are_words(texts: Sequence[str]) -> bool:
    """Whether a producer was asked for a segment per token: they are then very short."""
    return len(texts) >= 4 and sum(len(text.strip()) for text in texts) <= 2.5 * len(texts)


_GOOGLE_WORD = Fields(
    "word",
    "startTime|startOffset|start_time|start_offset",
    "endTime|endOffset|end_time|end_offset",
    speaker="speakerLabel|speaker_label|speakerTag|speaker_tag",
)
_AZURE = Fields(
    "NBest.0.Display|nBest.0.display|DisplayText|text|NBest.0.Lexical",
    "Offset|offsetInTicks|offsetMilliseconds",
    duration="Duration|durationInTicks|durationMilliseconds",
    speaker="speaker|SpeakerId",
)
WHISPER = Producer(
    "segments|chunks|text|utterances|sentences|paragraphs",
    "segments.*|chunks.*|utterances.*|sentences.*|paragraphs.*|",
    channel="channel",
    silence=Silence.IN_NEXT_TOKEN,
    separated=False,
    prepare=_chunks,
)
WHISPERX = WHISPER._replace(
    marks="word_segments|segments.*.words.*.score|words.*.score", silence=Silence.IN_PREVIOUS_WORD
)

# The first match wins, so the particular come before the general.
PRODUCERS = {
    "amivoice": Producer(
        "utteranceid|results.*.tokens|segments.*.results",
        "segments.*.results.*|results.*",
        "tokens",
        segment=Fields(start="starttime", end="endtime"),
        word=Fields("written", "starttime", "endtime", speaker="label"),
        per_second=1000,
        noise="%([^%\x00-\x7f]{1,20})%",  # around a filler
    ),
    "speechmatics": Producer(
        "results.*.alternatives.0.content",
        word=Fields("alternatives.0.content", speaker="alternatives.0.speaker"),
        channel="channel",
        words_win=True,
        skip=[("type", "speaker_change")],
        prepare=_speechmatics,
    ),
    "watson": Producer(
        "result_index|results.*.alternatives.0.timestamps",
        "results.*",
        "alternatives.0.words",
        segment=Fields("alternatives.0.transcript"),
        turns="speaker_labels.*",
        words_win=True,
        skip=[("final", False)],
        noise="%HESITATION|^D_",
        prepare=_watson,
    ),
    "google": Producer(
        _is_google,
        "results.*",
        segment=Fields(end="resultEndTime|resultEndOffset|result_end_time|result_end_offset"),
        word=_GOOGLE_WORD,
        channel="channelTag|channel_tag",
        recording="file",
        silence=Silence.IN_NEXT_WORD,
        skip=[("isFinal", False), ("is_final", False)],
        noise=r"\|[ァ-ー,]*|▁",  # a reading
        prepare=_google,
    ),
    "aws": Producer(
        "results.transcripts|results.items",
        "results.channel_labels.channels.*|results",
        "items",
        segment=Fields("transcripts.0.transcript"),
        word=Fields("alternatives.0.content"),
        channel="channel_label",
        turns="results.speaker_labels.segments.*",
        words_win=True,
    ),
    "azure": Producer(
        "recognizedPhrases|combinedPhrases|phrases|RecognitionStatus|NBest|DisplayText",
        "recognizedPhrases.*|phrases.*|",
        "nBest.0.displayWords|nBest.0.words|NBest.0.Words|words",
        segment=_AZURE,
        word=_AZURE._replace(text="displayText|Word|word|text"),
        channel="channel|Channel",
        per_second=10_000_000,
        skip=[("recognitionStatus", "Failure"), ("recognitionStatus", "NoMatch")],
    ),
    "deepgram": Producer(
        "results.channels|channel.alternatives",
        word=Fields("punctuated_word|word"),
        channel="channel.0",
        words_win=True,
        prepare=_deepgram,
    ),
    "vosk": Producer(
        _is_vosk,
        "monologues.*|alternatives.0|",
        "result|terms",
        segment=Fields(speaker=""),  # vosk-transcriber writes a placeholder
        words_win=True,
        noise=r"\[unk\]",
        prepare=lambda records: [record for record in records if "partial" not in record],
    ),
    "assemblyai": Producer(
        _is_assemblyai,
        "utterances.*|",
        channel="channel",
        per_second=1000,
        words_win=True,
    ),
    "elevenlabs": Producer(
        lambda r: "segments" not in r and find(r, "transcripts.0.words|words.0.type"),
        "transcripts.*|",
        channel="channel_index",
        separated=False,
        words_win=True,
        skip=[("type", "audio_event")],
    ),
    "soniox": Producer(
        "tokens.*.start_ms|final_audio_proc_ms",
        words="tokens",
        separated=False,
        words_win=True,
        skip=[("is_final", False), ("is_audio_event", True), ("translation_status", "translation")],
        noise="<end>|<fin>",
    ),
    "sherpa-onnx": Producer(
        lambda record: {"text", "tokens", "timestamps"} <= record.keys(),
        silence=Silence.ONSETS_ONLY,
        separated=False,
        recording="number",
        noise="▁|@@$",
        prepare=_sherpa,
    ),
    "funasr": Producer(
        lambda r: "sentence_info" in r or ({"key", "text"} <= r.keys() and "start" not in r),
        recording="key",
        per_second=1000,
        prepare=_funasr,
    ),
    "nemo": Producer(
        "audio_filepath|pred_text",
        segment=Fields("pred_text|text"),
        recording="audio_filepath",
    ),
    "reazonspeech": Producer(
        "subwords|start_seconds|segments.*.start_seconds",
        "segments.*|",
        "subwords",
        word=Fields("token", "seconds"),
        silence=Silence.ONSETS_ONLY,
        separated=False,
        noise="▁",
    ),
    "premiere": Producer("segments.*.words.*.eos", prepare=_named_speakers),
    "openai-stream": Producer(
        lambda record: str(record.get("type")).startswith("transcript.text."),
        prepare=_openai_events,
    ),
    "whisperx": WHISPERX,
    "whisper": WHISPER,
}
