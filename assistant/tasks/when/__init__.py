"""Dates, times and repeats in English: finding them inside a sentence, working them out, and saying them back."""
