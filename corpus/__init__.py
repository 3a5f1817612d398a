"""Converters from public corpora to the project's training, dev and test sets."""
