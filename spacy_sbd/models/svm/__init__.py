"""The SVM detector of the paper's section 4, and the taggers built like it."""
