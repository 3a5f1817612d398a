"""The corpus reader, augmenters and evaluation."""
