"""Sudachi analysis, and what we know about Japanese words and clauses."""
