import numpy as np
import pytest

from spacy_sbd import files
from spacy_sbd.errors import InputError
from spacy_sbd.readers.dispatch import FORMATS, read, read_all

CUE = "1\n00:00:01,000 --> 00:00:02,000\nはい\n\n"


def test_every_format_gives_the_text_the_times_and_the_pause(sample):
    transcript = read(sample)
    assert transcript.text == "今日は晴れです散歩に行きます"
    assert transcript.source == str(sample)
    second = transcript.offsets.tolist().index(7)
    assert transcript.starts[[0, second]] == pytest.approx([1, 3], abs=0.1)
    assert transcript.ends[-1] == pytest.approx(4, abs=0.3)
    assert transcript.pauses[second] == pytest.approx(1, abs=0.2)
    assert np.isnan(transcript.pauses[0])
    assert not np.delete(transcript.pauses, [0, second]).any()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_way_of_saving_makes_no_difference(sample, load, encoding, newline):
    text = f"\n{sample.read_text('utf-8')}\n\n".replace("\n", newline)
    assert load(text.encode(encoding)) == load(sample.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text", ["", "は", "ソ", "うん。\r\n", "A：え？\r\nB：……。\r\n" * 9, "髙橋①", "ｱｲｳ", "OK"]
)
def test_very_short_files_decode(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == text.replace("\r", "")


def test_a_file_cut_short_is_never_plain_text(sample, load):
    text = sample.read_text("utf-8")
    for length in range(20, len(text), 7):
        try:
            transcript = load(text[:length], sample.name)
        except InputError as error:
            assert str(error).startswith(sample.name)
        else:
            assert not set(transcript.text) & set('"=')
            assert "-->" not in transcript.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"segments": [{"text": "はい"', "broken JSON"),
        ("{'text': 'はい'}", "line 1, column 2"),
        ("{}", "unknown shape"),
        ("[]", "no results"),
        ('{"title": "会議"}', "'title'"),
        ('["はい"]', "unknown shape"),
        ('{"results": []}', "unknown shape"),
        ('{"segments": [{"start": 0}]}', "'text' is missing"),
        ('{"segments": [{"text": 3}]}', "not valid as whisper"),
        ('{"segments": [{"text": "あ", "start": "soon"}]}', "soon"),
        ('{"a":' * 100_000, "nested"),
        ({"error": {"message": "quota exceeded"}}, "quota exceeded"),
        ({"results": [], "text": "", "code": "-", "message": "bad key"}, "bad key"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "FAILED", "FailureReason": "mp9"}}, "mp9"),
        ({"RecognitionStatus": "NoMatch"}, "NoMatch"),
        ({"err_code": "Bad Request", "err_msg": "corrupt audio"}, "corrupt audio"),
        ({"status": "processing", "segments": []}, "processing"),
        (CUE + "2\n00:00:03,000 --> 00:0x\nええ\n", "line 6: a broken SRT time line"),
        ("1\n00:00:01,000 -> 00:00:02,000\nはい\n", "line 2"),
        (CUE + "2\n00:00:03,000 -> 00:00:04,000\nええ\n", "line 6"),
        (CUE + "2\n00:00:0", "line 6"),
        ("WEBVTT\n\n00:01.000 --> soon\nはい\n", "line 3: a broken WebVTT time line"),
        ("WEBVTT\n\nええ\n\n00:01.000 --> 00:02.000\nはい\n", "line 3: text outside"),
        ("start\tend\ttext\n0\tsoon\tはい\n", "line 2"),
        ("a 1 0.0 0.5 はい\na 1 0.5\n", "line 2"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "entit"),
        ("<html><body>502</body></html>", "not a supported"),
        (b"RIFF\x00\x00\x00\x00WAVE", "not text"),
        ("はい\n".encode("utf-16-le"), "byte order mark"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "ignore").decode(),
)
def test_bad_input_names_the_file_and_the_cause(load, content, cause):
    with pytest.raises(InputError, match=f"^talk: .*{cause}"):
        load(content)


@pytest.mark.parametrize("suffix", [".json", ".SRT", ".vtt", ".tsv", ".ctm", ".eaf", ".TextGrid"])
def test_a_suffix_keeps_a_broken_file_from_passing_as_text(load, suffix):
    with pytest.raises(InputError):
        load("今日は晴れです", "talk" + suffix)
    assert load("今日は晴れです", "talk" + suffix, "text").text == "今日は晴れです"


@pytest.mark.parametrize("text", ["[音楽]はい", "{笑}はい", "[1]はい", "12", "東京-->大阪"])
def test_text_that_resembles_a_format_is_text(load, text):
    assert load(text).text == text


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "text"])
def test_the_wrong_format_is_an_error(load, name):
    with pytest.raises(InputError):
        load({"unrelated": "はい"}, format=name)


def test_missing_oversized_and_misnamed(tmp_path, monkeypatch, load):
    with pytest.raises(InputError, match="cannot be read"):
        read(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="Choose from"):
        load("はい", format="docx")
    monkeypatch.setattr(files, "LARGEST_FILE", 5)
    (tmp_path / "big.txt").write_text("今日は", "utf-8")
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "big.txt")


def test_a_file_of_several_recordings(tmp_path):
    path = tmp_path / "all.ctm"
    path.write_text("a 1 0.0 0.3 はい+感動詞\nb 1 0.0 0.2 <unk>\nb 1 0.2 0.3 ええ\n", "utf-8")
    assert [(t.recording, t.text) for t in read_all(path)] == [("a", "はい"), ("b", "ええ")]
    with pytest.raises(InputError, match="read_all"):
        read(path)


def test_conllu_is_not_taken_for_speech(tmp_path):
    path = tmp_path / "talk.conllu"
    path.write_text("1\tはい\tはい\tINTJ\t_\t_\t0\troot\t_\t_\n\n", encoding="utf-8")
    with pytest.raises(InputError, match="CoNLL-U has its sentences"):
        read(path)
