"""The error that the command line prints as one line, and checks of settings that raise it."""

from collections.abc import Collection
from numbers import Real


def require_positive(component: str, **settings: float) -> None:
    for name, value in settings.items():
        if not value > 0:
            raise InputError(f"'{component}': {name} is {value}; it must be above 0.")


def require_probability(component: str, **settings: float) -> None:
    for name, value in settings.items():
        if not isinstance(value, Real) or not 0 <= value <= 1:
            raise InputError(f"'{component}': {name} is {value!r}; it must be from 0 to 1.")


def require_choice(component: str, choices: Collection[str], **settings: str) -> None:
    for name, value in settings.items():
        if value not in choices:
            raise InputError(
                f"'{component}': {name} is {value!r}; choose from {', '.join(choices)}."
            )


class InputError(ValueError):
    """A file, text, model or setting that cannot be used. The message says where and why."""
