"""The limits on a subtitle cue."""

from dataclasses import dataclass
from numbers import Integral, Real

from ..errors import InputError


@dataclass(frozen=True)
class Caps:
    max_chars: int = 16  # in a line
    max_lines: int = 2
    max_seconds: float = 7.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least, kind, noun = (
                (0.1, Real, "number") if name == "max_seconds" else (1, Integral, "whole number")
            )
            if not (isinstance(value, kind) and float(value) >= least):
                raise InputError(f"{name} is {value!r}; it must be a {noun}, {least} or more.")
