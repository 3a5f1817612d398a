"""Which files `split` reads, and where the result of each goes."""

import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..files import STDIN, Inputs, files_in, is_standard_output
from ..writers.format_table import Writer, format_for, format_named, format_of


@dataclass
class Plan:
    sources: list[str]
    format: Writer
    inputs: Inputs
    output: Path | None  # None for standard output
    stems: list[Path] | None = None  # in a folder, each source's output without its suffix

    @property
    def to_folder(self) -> bool:
        return self.stems is not None


def plan(arguments: list[str], output: str | None, to: str | None) -> Plan:
    """Finds every mistake that it can before any work is done."""
    if STDIN in (arguments or [STDIN]) and sys.stdin is None:
        raise InputError("standard input is closed. Give a file to split.")
    if not arguments and sys.stdin.isatty():
        raise InputError("Give a file to split, or - for standard input. See split --help.")
    arguments = arguments or [STDIN]
    target = None if output in (None, STDIN) else Path(str(output))
    names = _find_sources(arguments, target)
    inputs = Inputs(names)
    if target and target.is_dir():
        names = _without_outputs(names, arguments, target, format_named(to or "text"))
    # The output of an earlier run, in a folder that is read, may be repeated but not changed.
    own = target and target.resolve()
    sources = [name for name in names if name in arguments or Path(name).resolve() != own] or [
        *names
    ]
    several = sources != arguments[:1]
    named_folder = target and (target.is_dir() or str(output).endswith(("/", os.sep)))
    if target and (named_folder or (several and not target.exists() and not format_of(target))):
        if target.exists() and not target.is_dir():
            raise InputError(f"{target}: is a file, not a folder.")
        stems = [target / stem for stem in _distinct_stems(names)]
        return Plan(sources, format_named(to or "text"), inputs, target, stems)
    format = format_for(target, to) if target and target.suffix else format_named(to or "text")
    if len(sources) > 1 and not format.appendable:
        raise InputError(f"{format.name} needs a file for each input. Add -o FOLDER/.")
    if target and target.is_file():
        Inputs(sources).protect(target)
    if not target and format.name == "docbin" and sys.stdout.isatty():
        raise InputError("A DocBin is binary. Add -o FILE.spacy.")
    return Plan(sources, format, inputs, target)


def _find_sources(arguments: list[str], target: Path | None) -> dict[str, Path]:
    """Each file, with its path below the folder that it was found in."""
    names: dict[Path | str, tuple[str, Path]] = {}
    for argument in arguments:
        path = Path(argument)
        if argument == STDIN:
            names[STDIN] = STDIN, Path("stdin")
        elif argument and path.is_dir():
            for file in _transcripts_in(path, target):
                names.setdefault(file.absolute(), (str(file), file.relative_to(path)))
        else:
            names.setdefault(path.absolute(), (argument, Path(path.name or "unnamed")))
    return dict(names.values())


def _transcripts_in(folder: Path, target: Path | None) -> list[Path]:
    """An output folder inside it is passed over, so that a second run does the same."""
    from ..readers.dispatch import SUFFIXES

    root, results = folder.resolve(), target and target.resolve()
    inside = results and results != root and results.is_relative_to(root)
    skipped = folder / results.relative_to(root) if results and inside else None
    return [file for file in files_in(folder, SUFFIXES, skipped) if not is_standard_output(file)]


def _without_outputs(
    names: dict[str, Path], arguments: list[str], target: Path, format: Writer
) -> dict[str, Path]:
    """Leave out the files in a folder that stand where another file's output goes.

    They stay protected as inputs, so a second run may repeat an output but not change it.
    """
    outputs = {
        (target / name.with_name(stem + suffix)).resolve()
        for name in names.values()
        for stem in (name.stem, name.name)
        for suffix in (format.suffix, format_named("minutes").suffix)
        if stem + suffix != name.name
    }
    return {
        source: name
        for source, name in names.items()
        if source in arguments or Path(source).resolve() not in outputs
    }


def _distinct_stems(names: dict[str, Path]) -> list[Path]:
    """Names that would collide keep their extensions, and then their folders."""
    paths = [Path(os.path.abspath(source)) for source in names]  # noqa: PTH100  (links stay)
    stems = [name.with_name(name.stem) for name in names.values()]
    for with_folders in (False, True):
        counts = Counter(str(stem).casefold() for stem in stems)
        clashing = [i for i, stem in enumerate(stems) if counts[str(stem).casefold()] > 1]
        if with_folders and clashing:
            shared = os.path.commonpath([paths[index].parent for index in clashing])
        for index in clashing:
            kept = stems[index].with_name(paths[index].name)
            stems[index] = paths[index].relative_to(shared) if with_folders else kept
    return stems
