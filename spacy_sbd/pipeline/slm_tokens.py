"""Words as a language model's tokens: a word's spelling or, if it is rare, its role."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.training import Example

from ..japanese.lexicon import fold_word
from ..japanese.roles import Role
from ..models.features import Words
from ..models.ngram import BEGIN, END, SPECIAL_WORDS, NgramModel
from ..models.ngram_query import END_TOKEN, LanguageModel
from .batch import Batch
from .component import minibatches
from .lessons import GetExamples, Lesson, read_lessons

_CLASSES = [f"<{role.name}>" for role in Role]
_CLASS_TOKENS = np.array([END_TOKEN.item(), *(f"{c} ".encode() for c in _CLASSES[1:])], object)
_MAX_REMEMBERED = 200_000

Spellings = dict[int, str]  # by the `word` column


def spell_new_words(batch: Batch, known: dict) -> Spellings:
    """The spellings of the words that are not keys of `known`, as the `word` column folds them."""
    columns = batch.words.columns
    hashes = columns["word"].tolist()
    new = set(hashes).difference(known)
    if not new:
        return {}
    places = dict(zip(hashes, range(len(hashes)), strict=True))
    words = np.array([places[key] for key in new])
    owners = (batch.firsts.searchsorted(words, "right") - 1).clip(0)
    starts = batch.offsets[words] - batch.bases[owners]
    ends = starts + columns["length"][words] * (columns["role"][words] > 0)
    spans = zip(new, owners.tolist(), starts.tolist(), ends.tolist(), strict=True)
    return {key: fold_word(batch.text_of(owner)[start:end]) for key, owner, start, end in spans}


def read_spelled_lessons(get_examples: GetExamples, name: str) -> tuple[list[Lesson], Spellings]:
    spellings: Spellings = {}

    def noting_spellings() -> Iterator[Example]:
        for examples in minibatches(get_examples()):
            batch = Batch([example.predicted for example in examples])
            spellings.update(spell_new_words(batch, spellings))
            yield from examples

    return read_lessons(noting_spellings, name), spellings


class Vocabulary:
    """Remembers the token that a model has for each word; b"" if it has none."""

    def __init__(self, model: LanguageModel, spellings: Spellings | None = None) -> None:
        self.model = model
        self._tokens = self._look_up(spellings or {})

    def _look_up(self, spellings: Spellings) -> dict[int, bytes]:
        has = self.model.kenlm.__contains__
        return {key: f"{word} ".encode() if has(word) else b"" for key, word in spellings.items()}

    def tokens_of_batch(self, batch: Batch) -> np.ndarray:
        if len(self._tokens) > _MAX_REMEMBERED:
            self._tokens = {}  # not cleared, since another thread may be reading it
        known = self._tokens
        known.update(self._look_up(spell_new_words(batch, known)))
        return _tokens(batch.words, known)

    def tokens_of(self, words: Words) -> np.ndarray:
        """For words whose spellings were given at the start."""
        return _tokens(words, self._tokens)


def _tokens(words: Words, known: dict[int, bytes]) -> np.ndarray:
    tokens = np.fromiter(map(known.__getitem__, words.columns["word"].tolist()), object, len(words))
    return np.where(tokens.astype(bool), tokens, _CLASS_TOKENS[words.columns["role"]])


def estimate_model(
    lessons: Sequence[Lesson],
    spellings: Spellings,
    *,
    order: int,
    min_count: int,
    max_ngrams: int,
    without_fold: int | None = None,
) -> LanguageModel:
    parts = []
    for lesson in lessons:
        columns = lesson.words.columns
        starts = lesson.starts.copy()
        starts[lesson.words.first] = True
        taught = (columns["role"] > 0) & (lesson.folds != without_fold)
        arrays = (columns["word"], columns["role"], starts, lesson.weights)
        parts.append([array[taught] for array in arrays])
    hashes, roles, starts, weights = map(np.concatenate, zip(*parts, strict=True))
    weights[weights == 0] = 1  # a talk's first word has no gap to carry its weight

    keys, types, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    frequent = counts >= min_count
    ids = {word: number for number, word in enumerate([*SPECIAL_WORDS, *_CLASSES])}
    own = np.zeros(len(keys), np.int32)
    own[frequent] = [ids.setdefault(spellings[key], len(ids)) for key in keys[frequent].tolist()]
    tokens = np.where(frequent[types], own[types], roles + len(SPECIAL_WORDS)).astype(np.int32)

    edges = starts.nonzero()[0][1:].repeat(2)
    tokens = np.insert(tokens, edges, np.resize([END, BEGIN], len(edges)))
    tokens = np.concatenate([[BEGIN], tokens, [END]])
    weights = np.pad(np.insert(weights, edges, weights[edges - 1]), 1, constant_values=1)
    model = NgramModel.estimate(tokens, weights, size=len(ids), order=order)
    return LanguageModel(model.pruned(max_ngrams).to_arpa(list(ids)))
