"""From sentences to an output format."""
