import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sbd.errors import InputError
from spacy_sbd.training.references.dispatch import find_files, read_references
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.training.references.timed_transcripts import reference_of
from spacy_sbd.transcript.assembly import Draft, Piece
from tests.csj_xml import talk_xml

SRT = """1
00:00:00,000 --> 00:00:02,000
晴れです。明日は

2
00:00:02,500 --> 00:00:03,000
雨です。
"""
WORD = "\t_" * 8
CONLLU = f"""# newdoc id = one
# text = 雨です。
1\t雨です。{WORD}

1\t寒い{WORD}
2\tね{WORD}

# newdoc id = two
# text = はい
1\tはい{WORD}
"""


def saved(tmp_path, name, text, encoding="utf-8", newline="\n"):
    (tmp_path / name).write_text(text, encoding=encoding, newline=newline)
    return tmp_path / name


@pytest.mark.parametrize(
    "manner", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp932", "\r\n"), ("utf-16", "\r\n")]
)
@pytest.mark.parametrize(
    ("name", "text", "talks"),
    [
        ("a.txt", "雨です。寒いね\n# 次\nはい", {"a": ["雨です。", "寒いね"], "a/1": ["はい"]}),
        ("a.txt", "田中：雨です。寒いね\n鈴木：はい", {"a": ["雨です。", "寒いね", "はい"]}),
        ("a.SRT", SRT, {"a": ["晴れです。", "明日は雨です。"]}),
        ("a.conllu", CONLLU, {"one": ["雨です。", "寒いね"], "two": ["はい"]}),
        ("a.jsonl", '\n{"id": "x", "sentences": ["雨", "はい"]}\n\n', {"x": ["雨", "はい"]}),
    ],
)
def test_formats(tmp_path, name, text, talks, manner):
    scripts = read_references(saved(tmp_path, name, text, *manner))
    assert {script.id: script.sentences for script in scripts} == talks


def test_a_cut_inside_a_cue_invents_no_time(tmp_path):
    record = read_references(saved(tmp_path, "a.srt", SRT))[0].to_json()
    assert [sentence["pieces"] for sentence in record["sentences"]] == [
        [{"text": "晴れです。", "start": 0}],
        [
            {"text": "明日は", "end": 2, "continues": True},
            {"text": "雨です。", "start": 2.5, "end": 3},
        ],
    ]


def test_word_times_are_marked(tmp_path):
    words = [{"word": word, "start": n, "end": n + 0.5} for n, word in enumerate(["雨。", "はい"])]
    record = read_references(saved(tmp_path, "a.json", json.dumps(words)))[0].to_json()
    assert record["timing"] == "words"


def test_an_overlapping_response_cuts_no_sentence():
    pieces = [("今日は", 0, 1, "A"), ("はい", 0.8, 1, "B"), ("雨です。寒いです。", 1.1, 3, "A")]
    record = reference_of(Draft([Piece(*piece) for piece in pieces]).join(), "a").to_json()
    assert Reference.from_json(record, "a").transcript.speakers == ("A", "A", "B", "A")
    sentences = record["sentences"]
    assert [sentence["speaker"] + sentence["text"] for sentence in sentences] == [
        "A今日は雨です。",
        "Bはい",
        "A寒いです。",
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", SRT.replace("。", ""), "Punctuate it first"),
        ("a.conllu", CONLLU + "2\tね\t_\n", "sentence 3"),
        ("a.conllu", "雨です。", "not valid CoNLL-U"),
        ("a.jsonl", '{"sentences": ["雨"]}\n{"sentences": 3}', "line 2"),
    ],
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_references(saved(tmp_path, name, text))


def test_only_the_talks_of_a_csj_folder_are_taken(tmp_path):
    (tmp_path / "XML").mkdir()
    notes = saved(tmp_path, "notes.txt", "説明です。")
    assert find_files([tmp_path]) == [notes]
    talk = saved(tmp_path / "XML", "A.XML", talk_xml("A", []))
    assert find_files([tmp_path]) == [talk]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["はい", "雨。", "と", "「あ？」", "。え"]), st.booleans()))
)
def test_no_character_is_lost(parts):
    pieces = [
        Piece(text, n, n + 1.2, str(who)) for n, (text, who) in enumerate([*parts, ("あ。", 0)])
    ]
    script = Reference.from_json(reference_of(Draft(pieces).join(), "a").to_json())
    assert sorted("".join(script.sentences)) == sorted("".join(piece.text for piece in pieces))
