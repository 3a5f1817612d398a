"""Our JSON Lines read back: each line is one sentence, whatever a model would say."""

import json
import random
from itertools import pairwise

import pytest
import spacy
from spacy.tokens import Doc

import spacy_sbd
from spacy_sbd import InputError, render, split
from spacy_sbd.training.corpus import Corpus
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.transcript.characters import spoken_only


def line(speaker, start, *words, **fields):
    """A sentence as the review page saves it, of words that last half a second."""
    pieces = [
        {"text": word, "start": start + index / 2, "end": start + index / 2 + 0.5}
        for index, word in enumerate(words)
    ]
    record = {"text": "".join(words), "start": start, "end": pieces[-1]["end"], "speaker": speaker}
    return {**record, "start_estimated": False, "timing": "words", "pieces": pieces, **fields}


# A cut inside a word, a stop that ends nothing, and a はい that a rule would lift out.
CORRECTED = [
    line("姉", 0, "朝は", "パンを", "食べました。", "昼は", "図書"),
    line("弟", 3, "館で", "本を"),
    line("姉", 3.75, "はい"),
    line("弟", 4.25, "読みました"),
    line("弟", 9, "I ", "see"),
    line("弟", 11, "OK"),
]


@pytest.fixture
def save(tmp_path):
    def write(records):
        path = tmp_path / "corrected.jsonl"
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
        return path

    return write


def facts(sentences):
    rows = (row if isinstance(row, dict) else vars(row) for row in sentences)
    return [(row["text"], row["speaker"], row["start"], row["end"]) for row in rows]


def test_sentences_speakers_and_times_are_final(save):
    transcript = spacy_sbd.read(save(CORRECTED))
    assert facts(split(transcript)) == facts(CORRECTED)
    with pytest.warns(UserWarning, match="--from whisper"):
        assert facts(split(transcript, threshold=0.01, strong_clauses=True)) == facts(CORRECTED)


@pytest.mark.filterwarnings("error::spacy_sbd.InputWarning")
def test_untimed_ones_are_read_back_without_a_warning(tmp_path):
    spacy_sbd.write("今日は晴れです明日は雨です", tmp_path / "own.jsonl")
    assert render(spacy_sbd.read(tmp_path / "own.jsonl")) == "今日は晴れです\n明日は雨です\n"


def test_they_can_be_split_afresh(save):
    path = save([line("A", 0, "今日は会議がありました。", "明日は休みです。")])
    assert len(split(spacy_sbd.read(path, format="whisper"))) == 2


def test_any_cuts_and_speakers_are_kept(save):
    text = "えー昨日は「東京タワー」へ行きました。はい、そうですねAPIが3.5倍…♪速いです？うん"
    for seed in range(30):
        chance = random.Random(seed)
        edges = [0, *sorted(chance.sample(range(1, len(text)), chance.randint(1, 25))), len(text)]
        records = [
            line(chance.choice(["A", "B", None]), start / 2, *text[start:end])
            for start, end in pairwise(edges)
        ]
        transcript = spacy_sbd.read(save(records))
        assert facts(split(transcript)) == facts(records)
        # A stop or comma that was cut off by itself has moved to its sentence.
        spoken = [spoken_only(sentence.text) for sentence in split(transcript, punctuate=True)]
        assert [*filter(None, spoken)] == [*filter(None, (spoken_only(r["text"]) for r in records))]


@pytest.mark.filterwarnings("ignore:.*sentences already")
def test_a_pipeline_keeps_them_too_whatever_its_tokenizer(save, bundled):
    transcript = spacy_sbd.read(save(CORRECTED))
    texts = [record["text"] for record in CORRECTED]
    assert [s.text for s in bundled(spacy_sbd.to_doc(bundled, transcript)).sents] == texts
    nlp = spacy_sbd.add_to(spacy.blank("ja"))
    nlp.tokenizer = lambda text: Doc(nlp.vocab, list(text), [False] * len(text))
    assert [sentence.text for sentence in split(transcript, nlp=nlp)] == texts


def test_subtitles_cut_a_long_sentence_at_its_word_times(save):
    record = line(
        None, 0, "駅前の", "店で", "待っていたんですが", "誰も", "来ませんでした", end=22.5
    )
    for piece in record["pieces"][3:]:
        piece.update(start=piece["start"] + 20, end=piece["end"] + 20)
    cues = spacy_sbd.subtitles(spacy_sbd.read(save([record])))
    assert (cues[-1].text, cues[-1].start) == ("誰も来ませんでした", 21.5)


def test_minutes_show_the_boundaries_whatever_marks_the_recogniser_wrote(save):
    texts = ["本を借り。ました、", "重いですね。とても。", "題は「夏。海」です。"]
    records = [line("A", number, text) for number, text in enumerate(texts)]
    minutes = render(spacy_sbd.read(save(records)), "minutes", speakers={"A": "森"})
    assert minutes == "森 [00:00:00]\n本を借りました。重いですね、とても。題は「夏。海」です。\n\n"


def test_a_loop_that_subtitles_leave_out_changes_no_other_sentence(save):
    texts = [("雨です", 0, 2), ("雨です", 2, 2), ("帰ります。明日", 5, 7), ("来ます", 9, 11)]
    records = [{"text": text, "start": a, "end": b, "start_char": 0} for text, a, b in texts]
    with pytest.warns(UserWarning, match="repeat"):
        cues = spacy_sbd.subtitles(spacy_sbd.read(save(records)))
    assert [(cue.text, cue.start, cue.cut) for cue in cues] == [
        (text, start, "sentence") for text, start, end in texts if start < end
    ]


def test_the_lines_are_the_reference(save, bundled):
    path = save(CORRECTED)
    (reference,) = read_references(path)
    assert [text.strip() for text in reference.sentences] == [row["text"] for row in CORRECTED]
    assert reference.transcript.pauses[5] == 0.5
    (example,) = Corpus(path)(bundled)
    assert [s.text for s in example.reference.sents][:2] == [
        "朝はパンを食べました昼は図書",
        "館で本を",
    ]
    assert not example.predicted.has_annotation("SENT_START")


def test_a_reference_does_not_give_its_boundaries_away(save):
    cue = {"start_estimated": False, "timing": "segments"}
    rest = {"text": "帰ります", "end": 4, "continues": True}
    first = {"text": "雨です", "end": 2, "pieces": [{"text": "雨です", "start": 1}]}
    second = {"text": "帰ります", "start": 2, "start_estimated": True, "pieces": [rest]}
    path = save([{**cue, **first, "end_estimated": True}, {**cue, **second}, line(None, 5, "また")])
    transcript = read_references(path)[0].transcript
    assert transcript.texts == ["雨です帰ります", "また"]
    assert (transcript.starts[0], transcript.ends[0]) == (1, 4)
    bare = [{**row, "pieces": None} for row in CORRECTED]
    assert read_references(save(bare))[0].transcript.timing == "none"


def test_plain_output_that_was_edited_by_hand(save):
    segments = [
        ("窓を開けます。暑いですね。風が入ります。", 0, 9, "A"),
        ("そうですね。", 20, 21, "B"),
    ]
    written = render(spacy_sbd.from_segments(segments), "jsonl")
    first, second, third, fourth = rows = list(map(json.loads, written.splitlines()))
    assert facts(split(spacy_sbd.read(save(rows)))) == facts(rows)
    edited = [
        {**first, "text": first["text"] + second["text"], "end": second["end"]},
        {**third, "text": "風が"},
        {**third, "text": "入ります。"},
        {**fourth, "speaker": "佐藤"},
        {"text": "閉めます", "start": 30, "end": 31, "speaker": None},
    ]
    found = split(spacy_sbd.read(save(edited)))
    assert [row[:2] for row in facts(found)] == [row[:2] for row in facts(edited)]
    assert third["start"] == found[1].start < found[1].end == found[2].start < found[2].end == 9


def test_a_corrected_word_keeps_the_times_around_it(save):
    record = line("A", 0, "公園の", "意義を", "述べます", text="講演の意義について述べます")
    transcript = spacy_sbd.read(save([record]))
    assert transcript.text == record["text"]
    assert (transcript.texts[-1], transcript.starts[-1]) == ("述べます", 1)


def test_a_saved_line_that_was_cut_by_hand_keeps_its_word_times(save):
    whole = line("A", 0, "雨", "です", "明日も", "雨", "です")
    halves = [{**whole, "text": text} for text in ("雨です", "明日も雨です")]
    assert [row[2:] for row in facts(split(spacy_sbd.read(save(halves))))] == [(0, 1), (1, 2.5)]


def test_a_value_that_a_table_left_empty_is_unknown(save):
    record = {**CORRECTED[1], "start": float("nan"), "speaker": float("nan")}
    assert facts(split(spacy_sbd.read(save([record])))) == [("館で本を", None, 3, 4)]


def test_recordings_stay_apart(save):
    rows = [line("A", 0, "はい", source="a.ctm", recording=name) for name in "xxy"]
    found = spacy_sbd.read_all(save(rows))
    assert [(each.recording, len(each.sentences)) for each in found] == [("x", 2), ("y", 1)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"start": "soon"}, "number 2.*soon"),
        ({"start": -1}, "number 2.*not a time"),
        ({"end": 1}, "before its start"),
        ({"text": None}, "number 2"),
        ({"pieces": [{"start": 3}]}, "number 2.*'text' is missing"),
    ],
)
def test_a_broken_line_is_named(save, change, cause):
    with pytest.raises(InputError, match=f"corrected.jsonl.*{cause}"):
        spacy_sbd.read(save([CORRECTED[0], {**CORRECTED[1], **change}]))
