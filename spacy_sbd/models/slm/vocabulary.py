"""Words as a language model's tokens: a word's spelling or, if it is rare, its role."""

from collections.abc import Callable, Container, Sequence

import numpy as np

from ...japanese.roles import Role
from ..words import LabelledWords, WordTable
from .kneser_ney import BEGIN, END, SPECIAL_WORDS, NgramModel
from .query import END_TOKEN, LanguageModel

_CLASSES = [f"<{role.name}>" for role in Role]
_CLASS_TOKENS = np.array([END_TOKEN.item(), *(f"{c} ".encode() for c in _CLASSES[1:])], object)
_MAX_REMEMBERED = 200_000

Spellings = dict[int, str]  # by the `word` column
Speller = Callable[[Container[int]], Spellings]  # spells the words that are not yet known


class Vocabulary:
    """Remembers the token that a model has for each word; b"" if it has none."""

    def __init__(self, model: LanguageModel, spellings: Spellings | None = None) -> None:
        self.model = model
        self._tokens = self._look_up(spellings) if spellings else {}

    def _look_up(self, spellings: Spellings) -> dict[int, bytes]:
        has = self.model.kenlm.__contains__
        return {key: f"{word} ".encode() if has(word) else b"" for key, word in spellings.items()}

    def tokens_of(self, words: WordTable, spell: Speller | None = None) -> np.ndarray:
        """(words,) tokens. `spell` is needed for words that were not given at the start."""
        if spell and len(self._tokens) > _MAX_REMEMBERED:
            self._tokens = {}  # not cleared, since another thread may be reading it
        known = self._tokens
        if spell:
            known.update(self._look_up(spell(known)))
        keys = words.columns["word"].tolist()
        tokens = np.fromiter(map(known.__getitem__, keys), object, len(words))
        return np.where(tokens.astype(bool), tokens, _CLASS_TOKENS[words.columns["role"]])

    def gains(self, words: WordTable, gaps: np.ndarray) -> np.ndarray:
        """What a lone boundary at each of `gaps` adds to the natural log likelihood."""
        return self.model.gains(self.tokens_of(words), gaps, words.first[gaps])


def estimate_model(
    batches: Sequence[LabelledWords],
    spellings: Spellings,
    *,
    order: int,
    min_count: int,
    max_ngrams: int,
    without_fold: int | None = None,
) -> LanguageModel:
    """Estimate P(Y) from labelled talks, or from those outside one fold."""
    parts = []
    for batch in batches:
        columns = batch.words.columns
        starts = batch.labels.copy()
        starts[batch.words.first] = True
        taught = (columns["role"] > 0) & (batch.folds != without_fold)
        arrays = (columns["word"], columns["role"], starts, batch.weights)
        parts.append([array[taught] for array in arrays])
    hashes, roles, starts, weights = map(np.concatenate, zip(*parts, strict=True))
    weights[weights == 0] = 1  # a talk's first word has no gap to carry its weight

    keys, types, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    frequent = counts >= min_count
    ids = {word: number for number, word in enumerate([*SPECIAL_WORDS, *_CLASSES])}
    type_ids = np.zeros(len(keys), np.int32)
    type_ids[frequent] = [
        ids.setdefault(spellings[key], len(ids)) for key in keys[frequent].tolist()
    ]
    tokens = np.where(frequent[types], type_ids[types], roles + len(SPECIAL_WORDS)).astype(np.int32)

    edges = starts.nonzero()[0][1:].repeat(2)
    tokens = np.insert(tokens, edges, np.resize([END, BEGIN], len(edges)))
    tokens = np.concatenate([[BEGIN], tokens, [END]])
    weights = np.pad(np.insert(weights, edges, weights[edges - 1]), 1, constant_values=1)
    model = NgramModel.estimate(tokens, weights, size=len(ids), order=order)
    return LanguageModel(model.pruned(max_ngrams).to_arpa(list(ids)))
