"""Talk that a recogniser wrote down: a council's captions and three podcasts.

Captions, segments and turns break anywhere, so they are joined, and only marks count as ends.
"""

import json
import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed, split_of, stem
from corpus.documents import Document
from corpus.recordings import excerpts
from corpus.sentences import OPENING, cut
from corpus.stops import HOLE, join_marked, normalise, plausible_sentences
from spacy_sbd.training.references.reference import Reference

KOGANEI = Archive(
    "Gijiroku1",
    listed("subtitles/{}.json", "koganei"),
    "548476dfe54a3be9378f24f774bf4356868841ab458e1a36635ef09897dc401d",
    origin="toritarosan/Gijiroku1/1f75d3891d84f7cdd5cc965818e808cad260eca7",
)
GAIKIYOKU = Archive(
    "gaikiyokufm.github.io",
    listed("audio/transcript/{}.json", "gaikiyoku"),
    "655530ec17a2c9eefaebc6a9f2e24cd599c06b7ad7a701421126dc32314de886",
    origin="gaikiyokufm/gaikiyokufm.github.io/8c4abe1791ce4566d3e295fd3243e4b72329885e",
)
IT_TRIO = Archive(
    "it-trio-web",
    listed("src/content/transcription/{}.json", "it_trio"),
    "95590cf334c3e04f2ff8b3cbcc008e5466cac019665ed3586aab6518d559d776",
    origin="it-trio/it-trio-web/be51a2fdb0d8b3fc4bbc880293c63965197a000a",
)
META_CREATIVE = Archive(
    "MetaCreativeRadio.github.io",
    listed("transcripts/{}.txt", "meta_creative"),
    "50ea1e26f87311eee7c17f011ba96d3594cdb16c30e3b0e591827cf9432651de",
    origin="MetaCreativeRadio/MetaCreativeRadio.github.io/3ea9b18dcb4421aa8a488d5d0e90916be5967237",
)

_SOUND = re.compile(r"\[[^\[\]]*\]")
_IT_TRIO_JINGLE = re.compile(r"(?:IT|アイティー?)トリオ(?:の日常)?[。！]?")
_TURN_HEAD = re.compile(r"\d\d:\d\d:\d\d (.*)\n")


def convert_koganei(files: Files) -> Iterator[Document]:
    for name, split, captions in _talks("koganei", files, "entries"):
        text = _SOUND.sub("", "".join(captions))
        # Held-out captions are scored against their marks as they stand.
        sentences = (
            plausible_sentences(text) if split == "train" else cut(normalise(text))[OPENING:]
        )
        yield Document("koganei", split, Reference(name, sentences))


def convert_gaikiyoku(files: Files) -> Iterator[Document]:
    for name, split, segments in _talks("gaikiyoku", files, "segments"):
        # While Whisper punctuates, nearly every segment ends in a mark.
        text = join_marked(map(normalise, segments))
        yield Document("gaikiyoku", split, Reference(name, plausible_sentences(text)))


def convert_it_trio(files: Files) -> Iterator[Document]:
    for name, split, turns in _talks("it_trio", files, "segments"):
        text = "".join(
            turn for turn in map(normalise, turns) if not _IT_TRIO_JINGLE.fullmatch(turn)
        )
        yield Document(
            "it_trio", split, Reference(name, plausible_sentences(text, stops_at_pauses=True))
        )


def convert_meta_creative(files: Files) -> Iterator[Document]:
    for path, content in files.items():
        _, *parts = _TURN_HEAD.split(content.decode().replace("\r", ""))
        turns = zip(parts[::2], parts[1::2], strict=True)
        text = "".join(words for speaker, words in turns if speaker.strip() != "ナレーション")
        yield Document(
            "meta_creative",
            "train",
            Reference(stem(path), plausible_sentences(text, stops_at_pauses=True)),
        )


def _talks(source: str, files: Files, key: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each file's id, its split, and the text of its items.

    Evidence is weighed on labelled excerpts, which the text models must not have seen. So training
    text loses its excerpt, and a file whose excerpt is for dev or test serves that split or none.
    """
    for path, content in files.items():
        split = split_of(source, stem(path))
        texts = [item["text"] for item in json.loads(content)[key]]
        if excerpt := excerpts().get(path):
            if excerpt.split not in ("train", split):
                continue
            if excerpt.split == "train":
                texts[slice(*excerpt.items)] = [HOLE]
        yield stem(path), split, texts
