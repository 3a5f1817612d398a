"""Saved responses of speech services: AmiVoice, Google, AWS, Azure and Deepgram."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from ..transcript.assembly import Piece, TimedWords, in_time_order, join, utterances
from ..transcript.times import Silence
from ..transcript.transcript import Transcript
from ..transcript.word_alignment import Json, column, timed_by, words_of

_MARKED_FILLER = re.compile("%([^%\x00-\x7f]{1,20})%")
_TICKS_PER_SECOND = 10_000_000


def _results_hold(record: Json, *keys: str) -> bool:
    results = record.get("results")
    entries = results if isinstance(results, list) else [results]
    return any(isinstance(entry, dict) and key in entry for entry in entries for key in keys)


def _pick(item: Json, *keys: str) -> Any:
    """The first of several spellings of a field that is present."""
    return next((item[key] for key in keys if item.get(key) is not None), None)


def is_amivoice(record: Json) -> bool:
    parts = record.get("segments") or [record]
    return "utteranceid" in record or _results_hold(parts[0], "tokens")


def read_amivoice(records: Sequence[Json]) -> Transcript:
    parts = (part for record in records for part in record.get("segments") or [record])
    return join((_amivoice(result) for part in parts for result in part["results"]), per_second=1e3)


def _amivoice(result: Json) -> Piece | TimedWords:
    if not result.get("tokens"):
        return Piece(result["text"], result.get("starttime"), result.get("endtime"))
    words = words_of(result["tokens"], "written", "starttime", "endtime", "label", separated=True)
    words = words._replace(texts=[_MARKED_FILLER.sub(r"\1", text) for text in words.texts])
    return timed_by(Piece(_MARKED_FILLER.sub(r"\1", result.get("text") or "")), words)


def is_google(record: Json) -> bool:
    return _results_hold(record, "alternatives")


def read_google(records: Sequence[Json]) -> Transcript:
    results = [
        result
        for record in records
        for result in record["results"]
        if result.get("alternatives") and _pick(result, "isFinal", "is_final") is not False
    ]
    channels = [_pick(result, "channelTag", "channel_tag") for result in results]
    texts = [result["alternatives"][0].get("transcript", "") for result in results]
    lists = [result["alternatives"][0].get("words", []) for result in results]
    if _repeats_with_speakers(lists):
        texts, lists = _merge_repeat(texts, lists)
    several = len(set(channels) - {None, 0}) > 1
    parts = [
        timed_by(Piece(text, speaker=channel if several else None), _google_words(words))
        for text, words, channel in zip(texts, lists, channels, strict=False)
    ]
    return join(in_time_order(parts) if several else parts, silence=Silence.IN_NEXT_WORD)


def _repeats_with_speakers(lists: list[list[Json]]) -> bool:
    """With diarisation, version 1 ends on a result that lists every word again."""
    if len(lists) < 2 or not lists[0] or not lists[-1]:
        return False
    first, again = _google_words(lists[0][:1]), _google_words(lists[-1][:1])
    return any(again.speakers or ()) and first[:3] == again[:3]


def _merge_repeat(texts: list[str], lists: list[list[Json]]) -> tuple[list[str], list[list[Json]]]:
    everything, shares, taken = lists[-1], [], 0
    for words in lists[:-1]:
        shares.append(everything[taken : (taken := taken + len(words))])
    rest = everything[taken:]
    return [*texts[:-1], texts[-1] if rest else ""], [*shares, rest]


def _google_words(words: Sequence[Json]) -> TimedWords:
    ends = [_google_time(word, "end") for word in words]
    starts = [_google_time(word, "start") for word in words]
    if words and starts[0] is None and ends[0] is not None:
        starts[0] = 0.0  # protocol buffers leave out a zero
    labels = ("speakerLabel", "speaker_label", "speakerTag", "speaker_tag")
    return TimedWords(
        [word["word"].partition("|")[0].replace("▁", "") for word in words],
        starts,
        ends,
        [next(filter(None, map(word.get, labels)), None) for word in words],
        separated=True,
    )


def _google_time(word: Json, edge: str) -> float | None:
    time = _pick(word, f"{edge}Time", f"{edge}Offset", f"{edge}_time", f"{edge}_offset")
    if isinstance(time, dict):
        return float(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    return float(time.removesuffix("s")) if isinstance(time, str) else time


def is_aws(record: Json) -> bool:
    return _results_hold(record, "transcripts", "items")


def read_aws(records: Sequence[Json]) -> Transcript:
    return join(part for record in records for part in _aws(record["results"]))


def _aws(results: Json) -> Sequence[Piece | TimedWords]:
    channels = (results.get("channel_labels") or {}).get("channels") or ()
    if len(channels) > 1:
        return in_time_order(
            part
            for channel in channels
            for part in utterances(_aws_words(channel["items"]), channel["channel_label"])
        )
    if not results.get("items"):
        return [Piece(entry["transcript"]) for entry in results["transcripts"]]
    words = _aws_words(results["items"])
    turns = (results.get("speaker_labels") or {}).get("segments")
    if turns and not any(words.speakers or ()):
        changes = [float(turn["start_time"]) for turn in turns[1:]]
        speakers = [
            None if start is None else turns[bisect_right(changes, float(start))]["speaker_label"]
            for start in words.starts
        ]
        words = words._replace(speakers=speakers)
    return [words]


def _aws_words(items: Sequence[Json]) -> TimedWords:
    texts = [item["alternatives"][0]["content"] for item in items]
    starts, ends = column(items, "start_time"), column(items, "end_time")
    # A mark has no time of its own, and must not hide the silence that follows it.
    for index in range(1, len(items)):
        if items[index].get("type") == "punctuation":
            starts[index] = ends[index] = ends[index - 1]
    return TimedWords(texts, starts, ends, column(items, "speaker_label"), separated=True)


def is_azure(record: Json) -> bool:
    keys = ("recognizedPhrases", "combinedPhrases", "RecognitionStatus", "NBest", "DisplayText")
    return any(key in record for key in keys) or isinstance(record.get("phrases"), list)


def read_azure(records: Sequence[Json]) -> Transcript:
    phrases: list[Json] = []
    for record in records:
        listed = _pick(record, "recognizedPhrases", "phrases")
        phrases += [record] if listed is None else listed
    phrases = [p for p in phrases if p.get("recognitionStatus", "Success") == "Success"]
    several = len({_pick(phrase, "channel", "Channel") for phrase in phrases} - {None}) > 1
    parts = [_azure(phrase, several) for phrase in phrases]
    return join(in_time_order(parts) if several else parts)


def _azure(phrase: Json, several_channels: bool) -> Piece | TimedWords:
    best = (_pick(phrase, "NBest", "nBest") or [phrase])[0]
    text = _pick({**phrase, **best}, "Display", "display", "DisplayText", "text", "Lexical")
    if text is None:
        raise KeyError("Display")
    speaker = _pick(phrase, "speaker", "SpeakerId")
    if speaker is None and several_channels:
        speaker = _pick(phrase, "channel", "Channel")
    items = best.get("displayWords") or _pick(best, "Words", "words") or []
    spans = [_azure_span(item) for item in items]
    words = TimedWords(
        [_pick(item, "displayText", "Word", "word", "text") for item in items],
        [start for start, _ in spans],
        [end for _, end in spans],
        separated=True,
    )
    return timed_by(Piece(text, *_azure_span(phrase), speaker), words)


def _azure_span(item: Json) -> tuple[float | None, float | None]:
    for offset, duration, per_second in (
        ("Offset", "Duration", _TICKS_PER_SECOND),
        ("offsetInTicks", "durationInTicks", _TICKS_PER_SECOND),
        ("offsetMilliseconds", "durationMilliseconds", 1000),
    ):
        if item.get(offset) is not None:
            start = float(item[offset])
            return start / per_second, (start + float(item.get(duration) or 0)) / per_second
    return None, None


def is_deepgram(record: Json) -> bool:
    return _results_hold(record, "channels") or isinstance(record.get("channel"), dict)


def read_deepgram(records: Sequence[Json]) -> Transcript:
    return join(part for record in records for part in _deepgram(record))


def _deepgram(record: Json) -> Iterator[Piece | TimedWords]:
    if "results" not in record:  # a live session: interim results and metadata come between
        if record.get("type", "Results") == "Results" and record["is_final"]:
            yield _deepgram_words(record["channel"])
        return
    channels = [_deepgram_words(channel) for channel in record["results"]["channels"]]
    if len(channels) == 1:
        yield channels[0]
    else:
        yield from in_time_order(
            part for number, words in enumerate(channels) for part in utterances(words, number)
        )


def _deepgram_words(channel: Json) -> TimedWords:
    best = channel["alternatives"][0]
    items = best.get("words") or [{"word": word} for word in best["transcript"].split()]
    words = words_of(items, speaker="speaker", separated=True)
    return words._replace(texts=[item.get("punctuated_word") or item["word"] for item in items])
