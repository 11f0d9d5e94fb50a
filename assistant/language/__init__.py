"""Tools for English text that know nothing of the store: words, sentences, persons, dates and labels."""
