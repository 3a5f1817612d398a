"""What a file's own segments, marks and speakers are worth: on real recognisers' files, and on
text in which every sentence has its stop."""

import re
from collections.abc import Iterable
from pathlib import Path

import typer
from spacy.scorer import PRFScore

from spacy_sbd import Transcript, load, read
from spacy_sbd.japanese.roles import CLOSINGS, COMMAS, STOPS
from spacy_sbd.training.evaluation import evaluate_recognised
from spacy_sbd.training.references.dispatch import read_references
from spacy_sbd.training.references.reference import Reference
from spacy_sbd.transcript.characters import spoken_only
from spacy_sbd.transcript.transcript import Break

Pairs = list[tuple[Reference, Transcript]]
_STOP = re.compile(rf"[{STOPS}]|\.(?![A-Za-z0-9])")


def _letters(text: str, offsets: Iterable[int]) -> set[int]:
    counts = {sum(map(str.isalnum, text[:offset])) for offset in offsets}
    return counts - {0, sum(map(str.isalnum, text))}


def own_scores(pairs: Pairs) -> list[float]:
    """F of cutting at the recogniser's segment edges, and at its stops."""
    segments, stops = PRFScore(), PRFScore()
    for reference, heard in pairs:
        true = _letters("".join(reference.sentences), reference.edges)
        edges = heard.offsets[:-1][heard.breaks & Break.SEGMENT.value > 0]
        segments.score_set(_letters(heard.text, edges), true)
        stops.score_set(_letters(heard.text, (m.start() for m in _STOP.finditer(heard.text))), true)
    return [segments.fscore, stops.fscore]


def _closed(sentence: str) -> str:
    return sentence if sentence.rstrip(CLOSINGS)[-1:] in STOPS else sentence.rstrip(COMMAS) + "。"


def _print(name: str, scores: Iterable[float]) -> None:
    print(f"| {name} | {' | '.join(f'{score:.3f}'.lstrip('0') for score in scores)} |", flush=True)


def main(corpus: Path = Path("build/corpus"), split: str = "test") -> None:
    nlp = load()
    print("| Files | Their segments | Their marks | Ours, bare text | Ours, the file |")
    print("| --- " * 5 + "|")
    for folder in sorted((corpus / "recordings" / split).iterdir()):
        talks = read_references(folder / "reference.jsonl")
        pairs = [(talk, read(folder / f"{talk.id}.json")) for talk in talks]
        ours = (evaluate_recognised(nlp, pairs, evidence=given) for given in (False, True))
        _print(folder.name, [*own_scores(pairs), *(found.boundaries.fscore for found in ours)])
    print("\n| Set | With all its marks | With stops alone |\n| --- | --- | --- |")
    for path in sorted((corpus / split).glob("*.jsonl")):
        talks, scores = read_references(path), []
        for write in (_closed, lambda sentence: spoken_only(sentence) + "。"):
            texts = (Transcript.from_pieces(["".join(map(write, t.sentences))]) for t in talks)
            scores.append(
                evaluate_recognised(nlp, zip(talks, texts, strict=True)).boundaries.fscore
            )
        _print(path.stem, scores)


if __name__ == "__main__":
    typer.run(main)
