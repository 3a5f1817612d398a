"""The most text that the cubic kernel is given."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ..errors import InputError

# About a million words, where the paper had 424,000.
MAX_CUBIC_CHARACTERS = 1_800_000

Item = TypeVar("Item")


def within_cubic_limit(sized: Iterable[tuple[Item, int]]) -> Iterator[Item]:
    """Pass on items, each given with its number of characters, until there are too many."""
    total = 0
    for item, characters in sized:
        total += characters
        if total > MAX_CUBIC_CHARACTERS:
            raise InputError(
                f"The corpus has over {MAX_CUBIC_CHARACTERS:,} characters, too many for the cubic "
                "kernel. Train with configs/svm.cfg, whose linear SVM has no such limit."
            )
        yield item
