"""What commands say on standard error."""

import sys


def report(problem: Exception | str) -> None:
    """Print a problem as one line."""
    if isinstance(problem, OSError) and problem.strerror:
        problem = f"{problem.filename or 'output'}: {problem.strerror}."
    print("spacy-sbd:", *str(problem).splitlines(), file=sys.stderr)
