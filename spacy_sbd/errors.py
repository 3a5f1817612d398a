"""The error and the warning that the command line prints as one line, and checks of settings."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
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


class InputWarning(UserWarning):
    """Something in a file that was left out, or that had to be guessed."""


_prefix = ContextVar("prefix", default="")


def warn(message: str) -> None:
    """Issue an `InputWarning`, about the file that `naming` has set, if any."""
    warnings.warn(_prefix.get() + message, InputWarning, stacklevel=2)


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put a file's name before the errors and warnings of the block."""
    token = _prefix.set(f"{source}: ")
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    finally:
        _prefix.reset(token)
