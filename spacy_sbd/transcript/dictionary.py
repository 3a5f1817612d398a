"""The two questions that reading a file puts to Sudachi's dictionary."""

from functools import cache, lru_cache
from typing import Any

from ..errors import InputError


@cache
def sudachi_dictionary() -> Any:
    """The installed `sudachipy.Dictionary`, opened once."""
    from sudachipy import Dictionary, errors

    try:
        return Dictionary()
    except (errors.SudachiError, ImportError) as error:
        raise InputError(
            f"Sudachi's dictionary is missing or does not fit SudachiPy ({error}). Install the "
            "two together: pip install --force-reinstall 'sudachipy<0.7' sudachidict_core"
        ) from error


def parts_of_speech(text: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each word of a short text, with Sudachi's tags for it."""
    words = sudachi_dictionary().create("A").tokenize(text)
    return [(word.surface(), word.part_of_speech()) for word in words]


@lru_cache(maxsize=10_000)
def fuse(left: str, right: str) -> bool:
    """Whether two words read as other words once they touch, as 今 and 日本 give 今日 and 本."""
    joined = [word for word, _ in parts_of_speech(left + right)]
    if len(joined) != 2 or joined == [left, right]:
        return False
    return len(parts_of_speech(left)) == len(parts_of_speech(right)) == 1
