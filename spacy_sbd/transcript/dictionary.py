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


def parts_of_speech(text: str) -> list[tuple[str, ...]]:
    """Sudachi's tags for each word of a short text."""
    return [word.part_of_speech() for word in sudachi_dictionary().create("A").tokenize(text)]


@lru_cache(maxsize=10_000)
def fuse(left: str, right: str) -> bool:
    """Whether two words read as other words once they touch, as 今 and 日本 give 今日 and 本."""
    is_word = sudachi_dictionary().lookup
    return bool(is_word(left + right[0]) and is_word(right) and not is_word(left + right))
