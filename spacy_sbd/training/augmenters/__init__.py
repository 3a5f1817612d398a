"""Changes to training text. Each file is named as its augmenter is registered."""
