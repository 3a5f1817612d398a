"""`python -m spacy_sbd` is the `spacy-sbd` command."""

from .cli.main import main

if __name__ == "__main__":
    main()
