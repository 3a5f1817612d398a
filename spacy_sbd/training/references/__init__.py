"""Talks whose sentences are known, read from any file that shows them."""
