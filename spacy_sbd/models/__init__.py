"""Feature templates, SVMs, n-gram models and decoders: arrays in, arrays out."""
