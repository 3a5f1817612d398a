"""The Wikipedia Annotated Corpus: the opening sentences of articles, in modern plain form."""

import re
from collections.abc import Iterator

from corpus.archives import Archive, Files, read_ids, stem
from corpus.documents import Document
from corpus.sentences import cut
from spacy_sbd.training.references.reference import Reference

ARCHIVE = Archive(
    "WikipediaAnnotatedCorpus",
    {f"org/wiki{number[:4]}/wiki{number}.org" for number in read_ids("wikipedia")},
    "454611981ab97761cc46780c599dfcc7c362f95520986a82fb3046fc8f74ed64",
)
ARTICLES_PER_DOCUMENT = 20
DEV_EVERY = 6


def convert(files: Files) -> Iterator[Document]:
    paths = list(files)
    for number, start in enumerate(range(0, len(paths), ARTICLES_PER_DOCUMENT)):
        group = paths[start : start + ARTICLES_PER_DOCUMENT]
        sentences = [s for path in group for s in _sentences(files[path].decode())]
        split = "train" if number % DEV_EVERY else "dev"
        yield Document("wikipedia", split, Reference(stem(group[0]), sentences))


def _sentences(article: str) -> Iterator[str]:
    for header, line in re.findall(r"^(# S-ID.*)\n(.*)", article, re.MULTILINE):
        # 括弧始 heads an aside cut out of the sentence above; a line with no stop is a list item.
        if "括弧始" not in header and line.rstrip().endswith("。"):
            sentences = cut(line)
            # More than one means a title such as モーニング娘。, whose mark ends nothing.
            if len(sentences) == 1:
                yield sentences[0]
