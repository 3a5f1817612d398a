"""The `spacy-sbd` command: one file for each subcommand."""
