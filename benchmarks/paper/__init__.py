"""Repeats the paper's experiments, and prints its tables."""
