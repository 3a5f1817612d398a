"""Synthetic speech and its recognition, for `python -m corpus.speech.run`."""
