"""Between a spaCy `Doc` and the arrays that models read."""
