"""The limits on a subtitle cue."""

from dataclasses import dataclass

from ..errors import InputError


@dataclass(frozen=True)
class Caps:
    max_chars: int = 16  # in a line
    max_lines: int = 2
    max_seconds: float = 7.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least = 0.1 if name == "max_seconds" else 1
            if not value >= least:
                raise InputError(f"{name} is {value}; it must be {least} or more.")
