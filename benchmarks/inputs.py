"""Text and files to time the product on."""

import json
import random
from itertools import cycle
from pathlib import Path

from spacy_sbd.japanese.analysis import analyse
from spacy_sbd.training.references.dispatch import find_files, read_files
from spacy_sbd.transcript.characters import spoken_only


def bare_text(corpus: Path | list[Path], characters: int = 0) -> str:
    """The corpus's talks without marks, shuffled. To fill `characters` they may be repeated."""
    paths = corpus if isinstance(corpus, list) else [corpus]
    # `Corpus` would analyse the text, and a first pass would then meet no new word.
    texts = [spoken_only("".join(t.sentences)) for t in read_files(find_files(paths))]
    random.Random(0).shuffle(texts)
    text = "".join(texts)
    return (text * (characters // len(text) + 1))[: characters or None]


def cut(text: str, shortest: int, longest: int) -> list[str]:
    rng, start, parts = random.Random(0), 0, []
    while start < len(text):
        end = start + rng.randint(shortest, longest)
        parts.append(text[start:end])
        start = end
    return parts


def words_of(text: str) -> list[str]:
    return [entry.surface for entry in analyse(text).entries()]


def write_whisper(path: Path, text: str) -> None:
    """The text as openai-whisper writes it with word times, in pieces as short as its own."""
    rng, clock, segments = random.Random(0), 0.0, []
    lengths = cycle([1, 1, 2, 1, 1, 3, 1, 2])
    for number, segment in enumerate(cut(text, 15, 45)):
        words, start, done = [], clock, 0
        while done < len(segment):
            word = segment[done : done + next(lengths)]
            end = round(clock + 0.14 * len(word) + 0.6 * (rng.random() < 0.08), 2)
            words.append({"word": word, "start": clock, "end": end, "probability": rng.random()})
            clock, done = end, done + len(word)
        tokens = [rng.randrange(50_000) for _ in words]
        times = {"id": number, "seek": 0, "start": start, "end": clock}
        segments.append({**times, "text": segment, "tokens": tokens, "words": words})
    path.write_text(json.dumps({"text": text, "segments": segments, "language": "ja"}))
