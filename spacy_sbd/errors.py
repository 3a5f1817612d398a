"""The error that the command line prints as one line."""


class InputError(ValueError):
    """A file, text, model or setting that cannot be used. The message says where and why."""
