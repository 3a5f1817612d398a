"""Turn the errors that data of the wrong shape causes in a reader into one clear message."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError

WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Readers index their input freely, so a missing key or a wrong type surfaces here."""
    try:
        yield
    except InputError:
        raise
    except WRONG_SHAPE as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"not valid as {what}: {cause[:200]}. Check that the data is complete and unedited."
        ) from error
