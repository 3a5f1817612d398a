"""The language-model detector of the paper's section 3."""
