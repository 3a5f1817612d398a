"""Text with timed, attributed pieces, and the readers that make it. No spaCy in here."""
