"""CoNLL-U and DocBin, for other language tools."""

from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Token
from tqdm import tqdm

from ..japanese.tokenizer import MAX_CHARACTERS, Tokenizer
from ..pipeline.extensions import TALK_ID
from .pipelines import MAX_STRINGS
from .talk import Talk

# GiNZA takes about 45 KB for each character of a batch.
_BATCH_SENTENCES = 32


def write_docbin(talks: list[Talk]) -> bytes:
    for talk in talks:
        talk.doc._.set(TALK_ID, talk.name or None)
    return DocBin(docs=[talk.doc for talk in talks], store_user_data=True).to_bytes()


def write_conllu(talks: list[Talk]) -> str:
    """Our sentences, each parsed by GiNZA into one tree."""
    if len(_ginza().vocab.strings) > _ginza().meta["own_strings"] + MAX_STRINGS:
        _ginza.cache_clear()
    ginza, lines = _ginza(), []
    for talk in talks:
        docs = (_as_one_sentence(ginza, sentence.text) for sentence in talk.sentences)
        parsed = ginza.pipe(docs, batch_size=_BATCH_SENTENCES)
        shown = tqdm(parsed, "parsing", len(talk.sentences), leave=False, delay=2, disable=None)
        for number, (doc, sentence) in enumerate(zip(shown, talk.sentences, strict=True), 1):
            comments = {
                "sent_id": "-".join([*talk.name.split(), str(number)]),
                **{key: getattr(sentence, key) for key in ("speaker", "start", "end", "text")},
            }
            lines += [f"# {key} = {value}" for key, value in comments.items() if value is not None]
            lines += [*map(_row, doc), ""]
    return "".join(f"{line}\n" for line in lines)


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


def _row(token: Token) -> str:
    is_root = token.head.i == token.i
    misc = [f"Reading={reading}" for reading in token.morph.get("Reading", [])[:1]]
    if not token.whitespace_:
        misc.append("SpaceAfter=No")
    fields = (
        token.i + 1,
        token.text,
        token.lemma_,
        token.pos_,
        token.tag_,
        "",
        0 if is_root else token.head.i + 1,
        "root" if is_root else token.dep_,
        "",
        "|".join(misc),
    )
    return "\t".join(str(field) or "_" for field in fields)
