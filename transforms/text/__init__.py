"""Scripts, words, sentences, numbering and labels, for every format."""
