"""Synthetic speech and its recognition, for `python -m corpus.recognise`."""
