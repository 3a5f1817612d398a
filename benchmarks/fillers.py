"""Precision and recall of `drop_fillers`: `python -m benchmarks.fillers [CORPUS] [--part work]`."""

import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import typer

from corpus.filler_labels import Occurrence, letters, read_occurrences
from spacy_sbd import split

_OPENING = re.compile("[えま]|あ[のー]|その|[うん]ー")


def is_dropped(occurrence: Occurrence, *, bare: bool) -> bool:
    """Whether `split` leaves the occurrence out of the excerpt around it."""
    text = occurrence.before + occurrence.after
    said, place = letters(text), len(letters(occurrence.before))
    sentences = split(said if bare else text, drop_fillers=True)
    written = letters("".join(sentence.text for sentence in sentences))
    for edit, start, end, _, _ in SequenceMatcher(None, said, written, False).get_opcodes():
        if edit == "equal":
            continue
        # あのあれ gives あれ without あの or without のあ: slide the cut to a filler's start.
        while start and said[start - 1] == said[end - 1]:
            start, end = start - 1, end - 1
        while not _OPENING.match(said, start) and said[start] == said[end : end + 1]:
            start, end = start + 1, end + 1
        if start <= place < end:
            return True
    return False


def _figures(outcomes: list[tuple[str, bool]]) -> str:
    counts = Counter(outcomes)
    right, wrong = counts["filler", True], counts["meant", True]
    fillers = right + counts["filler", False]
    return f"{right / max(right + wrong, 1):.3f} | {right / max(fillers, 1):.3f}".replace("0.", ".")


def main(corpus: Path = typer.Argument(Path("build/corpus")), part: str = "test") -> None:  # noqa: B008
    occurrences = list(read_occurrences(corpus, part))
    runs = [[(o.label, is_dropped(o, bare=bare)) for o in occurrences] for bare in (False, True)]
    print("| | Fillers | Meant | Precision | Recall | Precision, bare | Recall, bare |")
    print("| --- " * 7 + "|")
    for group in ["All", "あの", "その", "まあ", "えー", *sorted({o.source for o in occurrences})]:
        rows = [row for row, o in enumerate(occurrences) if group in ("All", o.word, o.source)]
        labels = Counter(occurrences[row].label for row in rows)
        figures = " | ".join(_figures([run[row] for row in rows]) for run in runs)
        print(f"| {group} | {labels['filler']} | {labels['meant']} | {figures} |")
    unclear = sum(o.label == "unclear" for o in occurrences)
    published, bare = (run.count(("unclear", True)) for run in runs)
    print(f"\nOf {unclear} unclear occurrences, {published} are dropped, and {bare} when bare.")


if __name__ == "__main__":
    typer.run(main)
