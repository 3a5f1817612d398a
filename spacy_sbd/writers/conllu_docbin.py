"""CoNLL-U and DocBin, for other language tools."""

import re
from functools import cache
from pathlib import PurePath
from unicodedata import normalize
from zlib import crc32

import conllu
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Token
from tqdm import tqdm

from ..doc.extensions import TALK_ID
from ..japanese.tokenizer import MAX_CHARACTERS, Tokenizer
from ..pipeline.loading import MAX_STRINGS
from ..splitting.result import SplitResult

# GiNZA takes about 45 KB for each character of a batch.
_BATCH_SENTENCES = 32


def write_docbin(talks: list[SplitResult]) -> bytes:
    for talk in talks:
        talk.doc._.set(TALK_ID, talk.name or None)
    return DocBin(docs=[talk.doc for talk in talks], store_user_data=True).to_bytes()


def write_conllu(talks: list[SplitResult]) -> str:
    """Our sentences, each parsed by GiNZA into one tree."""
    if len(_ginza().vocab.strings) > _ginza().meta["own_strings"] + MAX_STRINGS:
        _ginza.cache_clear()
    ginza, trees = _ginza(), []
    for talk in talks:
        # UD asks for composed characters, and for no white space as a word.
        texts = [" ".join(normalize("NFC", s.text).split()) for s in talk.sentences]
        name, docs = _talk_id(talk), (_as_one_sentence(ginza, text) for text in texts)
        parsed = ginza.pipe(docs, batch_size=_BATCH_SENTENCES)
        shown = tqdm(parsed, "parsing", len(talk.sentences), leave=False, delay=2, disable=None)
        for number, (doc, sentence) in enumerate(zip(shown, talk.sentences, strict=True), 1):
            comments = {
                "sent_id": f"{name}-{number}",
                **{key: getattr(sentence, key) for key in ("speaker", "start", "end")},
                "text": doc.text,
            }
            known = {key: str(value) for key, value in comments.items() if value is not None}
            trees.append(conllu.TokenList(list(map(_row, doc)), conllu.Metadata(known)).serialize())
    return "".join(trees)


def _talk_id(talk: SplitResult) -> str:
    """The file's name, and a checksum of its text to tell it from one in another folder."""
    transcript = talk.transcript
    parts = (
        PurePath(transcript.source or "").name,
        transcript.recording,
        f"{crc32(transcript.text.encode()):08x}",
    )
    return re.sub(r"[^\w.-]+", "_", normalize("NFC", "-".join(filter(None, parts))))


@cache
def _ginza() -> Language:
    nlp = spacy.load("ja_ginza", exclude=["ner"])
    nlp.tokenizer = Tokenizer(nlp.vocab, "C")
    nlp.max_length = MAX_CHARACTERS
    nlp.meta["own_strings"] = len(nlp.vocab.strings)
    return nlp


def _as_one_sentence(ginza: Language, text: str) -> Doc:
    doc = ginza.make_doc(text)
    starts = doc.to_array("SENT_START")
    starts.view("int64")[1:] = -1
    return doc.from_array(["SENT_START"], starts)  # type: ignore[arg-type]


def _row(token: Token) -> conllu.Token:
    is_root = token.head.i == token.i
    misc = dict(zip(["Reading"], token.morph.get("Reading", []), strict=False))
    return conllu.Token(
        id=token.i + 1,
        form=token.text,
        lemma=token.lemma_ or None,
        upos=token.pos_ or None,
        xpos=token.tag_ or None,
        feats=None,
        head=0 if is_root else token.head.i + 1,
        deprel="root" if is_root else token.dep_,
        deps=None,
        misc=misc if token.whitespace_ else {**misc, "SpaceAfter": "No"},
    )
