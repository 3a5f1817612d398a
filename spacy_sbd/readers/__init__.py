"""From a file or a Python object to a `Transcript`. No spaCy."""
