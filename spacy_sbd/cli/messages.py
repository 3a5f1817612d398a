"""What commands say on standard error."""

import sys
import warnings

from ..errors import InputWarning


def report(problem: Exception | str) -> None:
    """Print a problem as one line."""
    if isinstance(problem, OSError) and problem.strerror:
        problem = f"{problem.filename or 'output'}: {problem.strerror}."
    print("spacy-sbd:", *str(problem).splitlines(), file=sys.stderr)


def show_warnings() -> None:
    """Print warnings without Python's file and line, and ours for every file that has them."""
    warnings.formatwarning = lambda message, *_, **__: f"spacy-sbd: {message}\n"
    warnings.simplefilter("always", InputWarning)
