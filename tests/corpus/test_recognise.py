import numpy as np
import pytest

from corpus.documents import Document, read_documents, write_documents
from corpus.sentences import Phrase, timed_reference
from corpus.speech import run as recognise
from corpus.speech import synthesis
from corpus.speech.excerpts import EXCERPTS
from corpus.speech.phrases import NO_PAUSE, real_script, simulated_script
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.transcript.characters import spoken_only

SENTENCE = "昨日は駅の近くで友達に会ったんですけど、その人が新しい店を教えてくれました。"


def test_simulated_pauses_follow_the_measured_figures():
    lines = simulated_script(Document("talk", "dev", Reference("a", [SENTENCE] * 500)))
    assert "".join(line.text for line in lines) == SENTENCE * 500
    inner = (len(lines) - 500) / (500 * len(spoken_only(SENTENCE)))
    assert inner == pytest.approx(2.3 / 37, rel=0.1)
    ends = np.array([line.gap for line in lines if line.text.startswith("昨日")])
    assert np.mean(ends == NO_PAUSE) == pytest.approx(0.11, abs=0.04)
    assert np.median(ends[ends > NO_PAUSE]) == pytest.approx(0.66, abs=0.08)


def test_real_gaps_are_kept_within_bounds():
    phrases = [Phrase("今日は", 0.5, 2), Phrase("雨。ね。", 1.9, 3), Phrase("はい。", 30, 31)]
    lines = real_script(Document("radio", "test", timed_reference("a", [phrases])))
    assert [(line.gap, line.sentence) for line in lines] == [
        (0.5, 0),
        (NO_PAUSE, 0),
        (NO_PAUSE, 1),
        (3, 2),
    ]


def test_sets_are_written_with_true_times_and_cached(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(synthesis, "_voice", lambda text: np.ones(synthesis.SAMPLE_RATE))
    monkeypatch.setattr(recognise, "transcribe", lambda *arguments: calls.append(1) or {})
    talk = Document("", "", timed_reference("a/0", [[Phrase(SENTENCE, 0, 1)]]))
    for source in ["test/radio", *(row[0] for rows in EXCERPTS.values() for row in rows)]:
        write_documents(tmp_path / f"{source}.jsonl", [talk])

    recognise.main([str(tmp_path), str(tmp_path / "out")])
    (tmp_path / "out" / "tune-low" / "no-longer-chosen.whisper.json").touch()
    recognise.main([str(tmp_path), str(tmp_path / "out")])

    assert len(calls) == len(list(tmp_path.glob("out/*/*.whisper.json"))) == 20
    radio = read_documents(tmp_path / "out" / "test-high" / "reference.jsonl")[0]
    assert (tmp_path / "out" / "test-high" / f"{radio.id}.whisper.json").exists()
    [sentence] = radio.reference.to_json()["sentences"]
    assert sentence["pieces"] == [{"text": SENTENCE, "start": 0.04, "end": 1.04}]


def test_missing_corpus_says_what_to_run(tmp_path):
    with pytest.raises(SystemExit, match="spacy project run corpus"):
        recognise.main([str(tmp_path), str(tmp_path)])
