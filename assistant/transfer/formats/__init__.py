"""One reader for each foreign format. Readers yield messages and know nothing of the store."""
