"""Timed text, and the clean-up that every reader shares. No spaCy."""
