"""Subtitles and minutes of real recordings, measured as a subtitler and a minute-taker would."""

import re
import unicodedata
import warnings
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Annotated

import budoux
import conllu
import numpy as np
import typer
from rapidfuzz.distance import Indel
from sudachipy import Dictionary

import spacy_sbd
from spacy_sbd import Cue, Transcript
from spacy_sbd.splitting.options import Settings
from spacy_sbd.splitting.result import split_transcript
from spacy_sbd.transcript.characters import spoken_mask, spoken_only
from spacy_sbd.writers.marks import columns_before
from spacy_sbd.writers.subtitle_breaks import Cut, rate_breaks

_SUDACHI = Dictionary().create("C")
_BUDOUX = budoux.load_default_japanese_parser()
_UNBREAKABLE = re.compile(r"[!-~]+|「[^「」]*」|『[^『』]*』")


def _width(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(char) in "WF" else 0.5 for char in text)


def _budoux_breaks(text: str) -> set[int]:
    return set(accumulate(map(len, _BUDOUX.parse(text)[:-1])))


def _seconds_off(transcript: Transcript, cues: list[Cue]) -> np.ndarray:
    """For each character shown, the time between its cue and the file's piece that holds it."""
    pieces = transcript.offsets.searchsorted(spoken_mask(transcript.text).nonzero()[0], "right") - 1
    texts = [spoken_only(cue.text) for cue in cues]
    shown = np.repeat([(cue.start, cue.end) for cue in cues], list(map(len, texts)), axis=0)
    # Some captions give a whole paragraph three seconds. Such a piece lasts until the next.
    hurried = transcript.ends - transcript.starts < np.diff(transcript.offsets) / 12
    until = np.where(hurried, np.append(transcript.starts[1:], np.inf), 0)
    spoken_until = np.maximum(transcript.ends, until)
    offs = []
    for at, shown_at, size in Indel.editops(
        spoken_only(transcript.text), "".join(texts)
    ).as_matching_blocks():
        rows, (starts, ends) = pieces[at : at + size], shown[shown_at : shown_at + size].T
        offs.append(np.fmax(transcript.starts[rows] - ends, starts - spoken_until[rows]))
    return np.nan_to_num(np.concatenate(offs))


def _count_breaks(lines: list[str], width: int, counts: Counter[str]) -> None:
    """Judge the breaks between the lines of one sentence."""
    text = "".join(lines)
    words = list(_SUDACHI.tokenize(text))
    spans = [match.span() for match in _UNBREAKABLE.finditer(text)]
    spans += [(word.begin(), word.end()) for word in words]
    for first, second in pairwise(words):
        before, after = first.part_of_speech(), second.part_of_speech()
        verbal_noun = "サ変" in before[2] and second.normalized_form() == "為る"
        if verbal_noun or (before[0] == after[0] == "動詞" and before[5] == "連用形-一般"):
            spans.append((first.begin(), second.end()))
    inside = {at for a, b in spans if _width(text[a:b]) <= width for at in range(a + 1, b)}
    breaks = set(accumulate(map(len, lines[:-1])))
    counts["breaks"] += len(breaks)
    counts["bad breaks"] += len(breaks & inside)
    counts["shared with BudouX"] += len(breaks & _budoux_breaks(text))


def _sentence_lines(transcript: Transcript, cues: list[Cue], width: int) -> list[list[str]]:
    """Each sentence that takes several lines, cut where the cues cut it."""
    lines = [spoken_only(line) for cue in cues for line in cue.lines]
    shown, edges = "".join(lines), set(accumulate(map(len, lines)))
    found, done = [], 0
    for sentence in spacy_sbd.split(transcript):
        spoken = spoken_only(sentence.text)
        # A sentence that another speaker's line interrupts is passed over.
        if (start := shown.find(spoken, done, done + len(spoken) + 20 * width)) >= 0:
            done, text = start + len(spoken), sentence.text
            offsets = spoken_mask(text).nonzero()[0].tolist()
            cuts = [
                len(text[:offset].rstrip("「『（("))
                for number, offset in enumerate(offsets)
                if number and start + number in edges
            ]
            found.append([text[a:b] for a, b in pairwise([0, *cuts, len(text)])])
    return [lines for lines in found if len(lines) > 1]


def measure(paths: list[Path], style: str) -> dict[str, str]:
    counts: Counter[str] = Counter()
    offs, paragraphs, width = [], [], 13 if style == "broadcast" else 16
    for transcript in map(spacy_sbd.read, paths):
        cues = spacy_sbd.subtitles(transcript, style=style)
        counts["cues"] += len(cues)
        counts["short"] += sum(cue.end - cue.start < 0.8 for cue in cues)
        counts["flickers"] += sum(0 < b.start - a.end < 0.5 for a, b in pairwise(cues))
        counts["wide"] += sum(_width(line) > width for cue in cues for line in cue.lines)
        counts["fast"] += sum(cue.speed > 4 for cue in cues)
        offs.append(_seconds_off(transcript, cues))
        for lines in _sentence_lines(transcript, cues, width):
            _count_breaks(lines, width, counts)
        blocks = spacy_sbd.render(transcript, "minutes").strip().split("\n\n")
        paragraphs += [len(block.splitlines()[-1]) for block in blocks]
    off, breaks = np.concatenate(offs), counts["breaks"]
    return {
        "Files; cues": f"{len(paths)}; {counts['cues']:,}",
        "Cues under 0.8 s": f"{counts['short'] / counts['cues']:.2%}",
        "Gaps under 0.5 s": f"{counts['flickers']:,}",
        "Characters shown over 0.5 s from their time": f"{(off > 0.5).mean():.2%}",
        "The farthest, in seconds": f"{off.max():.1f}",
        "Lines too wide": f"{counts['wide']:,}",
        "Breaks in a word, verb or title that fits": f"{counts['bad breaks']:,} of {breaks:,}",
        "Breaks that BudouX has too": f"{counts['shared with BudouX'] / breaks:.0%}",
        "Cues over 4 characters a second": f"{counts['fast'] / counts['cues']:.0%}",
        "Paragraphs: median; longest": f"{np.median(paragraphs):.0f}; {max(paragraphs):,}",
    }


def compare_with_budoux(treebank: Path) -> None:
    """The places that each would break at, against the treebank's phrases (bunsetsu)."""
    totals = {"Ours": np.zeros(3), "BudouX": np.zeros(3)}
    for words in conllu.parse(treebank.read_text("utf-8")):
        text = "".join(word["form"] for word in words)
        starts = accumulate((len(word["form"]) for word in words), initial=0)
        labels = (word["misc"]["BunsetuBILabel"] for word in words)
        phrases = {at for at, label in zip(starts, labels, strict=False) if at and label == "B"}
        result = split_transcript(Transcript.from_pieces([text]), Settings())
        kinds = rate_breaks(result, columns_before(text), 0).kinds[:-1]
        ours = set((kinds <= Cut.PHRASE).nonzero()[0].tolist())
        for name, found in (("Ours", ours), ("BudouX", _budoux_breaks(text))):
            totals[name] += len(found & phrases), len(found), len(phrases)
    print("\n| Places to break | Inside a phrase | Phrase boundaries found |\n| --- | --- | --- |")
    for name, (right, offered, wanted) in totals.items():
        print(f"| {name} | {1 - right / offered:.1%} | {right / wanted:.0%} |")


def main(
    folders: Annotated[list[Path], typer.Argument(help="Of timed transcripts; a column each.")],
    style: str = "plain",
    skip: Annotated[int, typer.Option(help="Files to pass over at the start of a folder.")] = 0,
    every: Annotated[int, typer.Option(help="Then take one file in this many.")] = 1,
    treebank: Annotated[Path | None, typer.Option(help="A file of UD Japanese GSD.")] = None,
) -> None:
    warnings.simplefilter("ignore")
    columns = [measure(sorted(folder.iterdir())[skip::every], style) for folder in folders]
    print("| |", " | ".join(folder.name for folder in folders), "|")
    print("| ---" * (len(folders) + 1), "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(column[row] for column in columns), "|")
    if treebank:
        compare_with_budoux(treebank)


if __name__ == "__main__":
    typer.run(main)
