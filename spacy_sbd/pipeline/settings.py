"""Checks on what a config gives a component, made before any work is done."""

from collections.abc import Collection
from numbers import Real

from ..errors import InputError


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
