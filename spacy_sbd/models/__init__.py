"""What every model reads and returns, and the models: arrays in, arrays out. No spaCy."""
