"""spaCy components, and what they read from and write to a Doc."""
