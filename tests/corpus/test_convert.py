import re
from dataclasses import replace

import pytest

from corpus.archives import Archive, digest, read_ids
from corpus.convert import CONVERTERS, arrange, main, write_corpus
from corpus.documents import Document, read_documents
from corpus.fetch import pack
from spacy_sbd.errors import InputError
from spacy_sbd.training.references.reference import Reference

CHOSEN = {"data/a.txt": b"one"}
ARCHIVE = Archive("repo", CHOSEN.keys(), digest(CHOSEN))


def long_sentences(count):
    return [f"これは{n}番目の、二つの議院で同じように読み上げられた文です。" for n in range(count)]


def test_whole_archive_and_subset_give_the_same_files(tmp_path):
    for files in (CHOSEN, {"other.txt": b"two", **CHOSEN}):
        pack(files, tmp_path / "repo.tar.gz")
        assert ARCHIVE.read(tmp_path) == CHOSEN


@pytest.mark.parametrize("archive", [a for a, _ in CONVERTERS], ids=lambda archive: archive.name)
def test_no_source_takes_a_file_that_only_resembles_its_own(archive, tmp_path):
    files = dict.fromkeys(sorted(archive.paths)[-3:], b"listed")
    revisions = {re.sub(r"(\.\w+)$", r"9\1", path): b"extra" for path in files}
    pack(revisions | files, archive.location(tmp_path))
    assert replace(archive, paths=files.keys(), sha256=digest(files)).read(tmp_path) == files
    assert not revisions.keys() & archive.paths


def test_ranges_of_ids_are_spelt_out():
    assert read_ids("conversation")[8:11] == ["data009", "data010", "data011"]
    assert len(set(read_ids("chat"))) == 13_583


def test_a_missing_file_is_named(tmp_path):
    pack({"other.txt": b"two"}, tmp_path / "repo.tar.gz")
    with pytest.raises(InputError, match=r"lacks 1 .* data/a\.txt"):
        ARCHIVE.read(tmp_path)


def test_changed_content_is_refused(tmp_path):
    pack({"data/a.txt": b"changed"}, tmp_path / "repo.tar.gz")
    with pytest.raises(InputError, match="hash"):
        ARCHIVE.read(tmp_path)


def test_truncated_archive_is_named(tmp_path):
    pack(CHOSEN, tmp_path / "repo.tar.gz")
    path = tmp_path / "repo.tar.gz"
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match=r"repo\.tar\.gz"):
        ARCHIVE.read(tmp_path)


def test_missing_assets_write_nothing(tmp_path):
    with pytest.raises(SystemExit, match="spacy project assets"):
        main(tmp_path, tmp_path / "corpus")
    assert not (tmp_path / "corpus").exists()


@pytest.mark.parametrize("split", ["dev", "test"])
def test_ten_shared_sentences_keep_a_document_out_of_training(split):
    documents = [
        Document("diet", split, Reference("held", ["はい。"] * 400 + long_sentences(10))),
        Document("diet", "train", Reference("nine", long_sentences(9) + ["はい。"] * 20)),
        Document(
            "council", "train", Reference("ten", [s.replace("、", "") for s in long_sentences(10)])
        ),
    ]
    assert [d.id for d in arrange(documents) if d.split == "train"] == ["nine"]


def test_long_training_documents_are_parted_and_test_documents_shortened():
    sentences = [f"{n}です。" for n in range(740)]
    *parts, test = arrange(
        [Document("diet", s, Reference(s, sentences)) for s in ("train", "test")]
    )
    assert [part.id for part in parts] == ["train/0", "train/1", "train/2"]
    assert [s for part in parts for s in part.texts] == sentences
    assert test.texts == sentences[:250]


def test_corpus_reads_back_without_stale_model_written_files(tmp_path):
    write_corpus([Document("model_old", "train", Reference("a", ["はい。"]))], tmp_path)
    documents = [Document("model_new", "train", Reference("a", ["はい。"]))]
    write_corpus(documents, tmp_path)
    assert [read_documents(path) for path in tmp_path.glob("*/*")] == [documents]
