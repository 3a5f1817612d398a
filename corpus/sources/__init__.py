"""One module per kind of source; each yields documents with their split."""
