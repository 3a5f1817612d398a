"""Scores a pipeline's sentences against a reference."""

from .compare import evaluate_corpus, evaluate_recognised

__all__ = ["evaluate_corpus", "evaluate_recognised"]
