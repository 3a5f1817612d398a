import json

import pytest
from numpy import nan
from numpy.testing import assert_allclose

from spacy_sbd.transcript.transcript import Break


def test_hundreds_of_repeats_are_all_kept(load):
    line = "ご視聴ありがとうございました"
    segments = [{"text": line, "start": n, "end": n + 1, "avg_logprob": nan} for n in range(500)]
    assert load({"segments": segments}).text == line * 500


def test_a_corrected_segment_wins_over_its_words(load):
    words = [{"word": w, "start": n / 4, "end": (n + 1) / 4} for n, w in enumerate("橋を使う")]
    transcript = load({"segments": [{"text": "お箸を使う。", "words": words}]})
    assert transcript.texts == ["お箸", "を", "使", "う。"]
    assert_allclose(transcript.starts, [0, 0.25, 0.5, 0.75])


def test_whisperx_speakers_change_inside_a_segment(load):
    words = [
        {"word": "あ", "start": 0, "end": 0.1, "speaker": "A"},
        {"word": "1"},
        {"word": "ね", "start": 1, "end": 1.1, "speaker": "B"},
    ]
    segment = {"text": "あ1ね", "speaker": "A", "words": words}
    transcript = load({"segments": [segment], "word_segments": words})
    assert (transcript.speakers, transcript.exact_speakers) == (("A", "A", "B"), False)


@pytest.mark.parametrize("across_segments", [False, True])
def test_whisper_cpp_characters_split_between_tokens(load, across_segments):
    def item(text, start, end, more=b""):
        return b'{"text": "%s", "offsets": {"from": %d, "to": %d}%s}' % (text, start, end, more)

    raw = "今日は曇りです".encode()
    items = b",".join([item(raw[:10], 0, 500), item(raw[10:], 500, 1100)])
    if not across_segments:
        items = item(raw, 0, 1100, b', "tokens": [%s]' % items)
    transcript = load(b'{"transcription": [%s]}' % items)
    assert transcript.texts == ["今日は", "曇りです"]
    assert_allclose(transcript.ends, [0.5, 1.1])


def test_vosk_spaces_are_no_evidence(load):
    transcript = load(
        [{"text": "今日 は [unk] で go on と 言う"}, {"text": "ありがとう ございます"}]
    )
    assert transcript.text == "今日はでgo onと言うありがとうございます"
    assert not (transcript.breaks & Break.SPACE).any()
    transcript = load({"alternatives": [{"text": "ありがとう ございました"}]})
    assert (transcript.text, transcript.breaks.any()) == ("ありがとうございました", False)


def test_amivoice_counts_a_timed_mark_as_pause(load):
    times = [("です", 0, 300), ("。", 300, 620), ("%えー%", 700, 900)]
    tokens = [{"written": w, "starttime": s, "endtime": e} for w, s, e in times]
    result = {"results": [{"tokens": tokens, "text": "です。%えー%"}], "code": ""}
    transcript = load(result)
    assert transcript.texts == ["です。", "えー"]
    assert_allclose(transcript.pauses, [nan, 0.4])
    assert load({"status": "completed", "segments": [result]}) == transcript
    assert load(f'S 0\nC\nU {{"text": "で"}}\nA {json.dumps(result)}\ne\n') == transcript


def test_google_diarisation_does_not_repeat_the_words(load):
    words = [
        {"word": "はい", "end_time": {"nanos": 300_000_000}},
        {"word": "どうぞ", "startOffset": "1s", "endOffset": "1.400s"},
    ]
    results = [{"alternatives": [{"transcript": w["word"], "words": [w]}]} for w in words]
    tagged = [{**word, "speakerTag": tag} for tag, word in enumerate(words, 1)]
    results.append({"alternatives": [{"words": tagged}]})
    transcript = load({"done": True, "response": {"results": results}})
    assert (transcript.texts, transcript.speakers) == (["はい", "どうぞ"], ("1", "2"))
    assert_allclose(transcript.starts, [0, 1])


def aws_item(content, start=None):
    times = {} if start is None else {"start_time": str(start), "end_time": str(start + 0.25)}
    kind = "pronunciation" if times else "punctuation"
    return {"type": kind, "alternatives": [{"content": content}], **times}


def test_aws_speakers_are_joined_by_time(load):
    turns = [{"start_time": str(n), "speaker_label": f"spk_{n}"} for n in (0, 1)]
    items = [aws_item("はい", 0), aws_item("。"), aws_item("ええ", 1)]
    transcript = load({"results": {"items": items, "speaker_labels": {"segments": turns}}})
    assert (transcript.texts, transcript.speakers) == (["はい。", "ええ"], ("spk_0", "spk_1"))
    assert_allclose(transcript.pauses, [nan, 0.75])


def test_channels_that_overlap_are_not_shuffled(load):
    left, right = [aws_item("今日", 0), aws_item("です", 0.3)], [aws_item("はい", 0.1)]
    channels = [{"channel_label": "L", "items": left}, {"channel_label": "R", "items": right}]
    transcript = load({"results": {"items": [], "channel_labels": {"channels": channels}}})
    assert (transcript.text, transcript.speakers) == ("今日ですはい", ("L", "L", "R"))


def test_azure_display_text_is_aligned_with_lexical_words(load):
    words = [
        {"Word": w, "Offset": n * 1e7, "Duration": 2e6} for n, w in enumerate("三百二十円です")
    ]
    transcript = load({"NBest": [{"Display": "320円です。", "Words": words}]})
    assert transcript.texts == ["320", "円", "で", "す。"]
    assert_allclose([transcript.starts, transcript.ends], [[0, 4, 5, 6], [3.2, 4.2, 5.2, 6.2]])


def test_deepgram_mark_goes_back_to_its_sentence(load):
    words = [
        {"word": "です", "start": 0, "end": 0.3, "speaker": 0},
        {"word": "次", "punctuated_word": "。次", "start": 1, "end": 1.2, "speaker": 1},
    ]
    transcript = load({"results": {"channels": [{"alternatives": [{"words": words}]}]}})
    assert (transcript.texts, transcript.speakers) == (["です。", "次"], ("0", "1"))


def test_a_missing_time_does_not_change_a_tables_unit(load):
    assert_allclose(load("start,end,text\nNaN,1000,はい\n1000,2000,ええ\n").ends, [1, 2])


@pytest.mark.parametrize("times", ["1000\t2000", "1\t2", "1.0\t2.0", "0:01\t00:00:02,000"])
def test_tables_in_any_unit(load, times):
    transcript = load(f'Start\tEnd\tText\n{times}\t"はい」と\n')
    assert (transcript.text, transcript.starts[0], transcript.ends[0]) == ('"はい」と', 1, 2)
