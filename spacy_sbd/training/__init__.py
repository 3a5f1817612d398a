"""The corpus reader, augmenters and scorers that configs name."""
