import json
from dataclasses import asdict

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import spacy_sbd
from spacy_sbd import InputError, render, write
from spacy_sbd.files import atomic_file
from spacy_sbd.writers.format_table import FORMATS

MEETING = spacy_sbd.from_segments(
    [("会議を始めます。資料はありますか？", 1, 5, "佐藤"), ("机の上にあります", 65, 67, "鈴木")]
)


def test_jsonl_has_the_fields_of_a_sentence_and_reads_back(tmp_path):
    write(MEETING, path := tmp_path / "meeting.jsonl")
    rows = list(map(json.loads, path.read_text("utf-8").splitlines()))
    assert rows == list(map(asdict, spacy_sbd.split(MEETING)))
    assert render(spacy_sbd.read(path)) == render(MEETING)


def test_conllu_has_one_tree_per_sentence():
    blocks = render("彼は「行きます。帰ります」と言いました。New Yorkです。", "conllu").split(
        "\n\n"
    )
    assert len(blocks) == 3
    for block in blocks[:-1]:
        rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
        assert {len(row) for row in rows} == {10}
        assert [row[7] for row in rows if row[6] == "0"] == ["root"]
        text = "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows)
        assert f"# text = {text}\n" in block


def test_docbin_keeps_sentences_and_times():
    (doc,) = DocBin().from_bytes(render(MEETING, "docbin")).get_docs(Vocab())
    assert spacy_sbd.sentences(doc) == spacy_sbd.split(MEETING)


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"conllu"}))
def test_the_extension_chooses_the_format(name, tmp_path):
    write(MEETING, path := tmp_path / f"OUT{FORMATS[name].suffix.upper()}")
    content = render(MEETING, name)
    assert path.read_bytes() == (content if name == "docbin" else content.encode())
    assert len(render("", name)) < len(content)


def test_the_source_is_not_written_over(tmp_path):
    (path := tmp_path / "talk.txt").write_text("晴れです", "utf-8")
    (link := tmp_path / "link.txt").symlink_to(path)
    with pytest.raises(InputError, match="is an input"):
        write(spacy_sbd.read(path), link)
    assert path.read_text("utf-8") == "晴れです"


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_conllu_sent_id_holds_no_path(root):
    lines = render(spacy_sbd.read(root / "examples/meeting.json"), "conllu").splitlines()
    ids = [line.removeprefix("# sent_id = ") for line in lines if line.startswith("# sent_id")]
    assert len(set(ids)) == len(ids) > 1
    assert all(name.startswith("meeting.json-") and not {*name} & {*"/\\ "} for name in ids)
