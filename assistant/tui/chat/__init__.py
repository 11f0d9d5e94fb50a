"""The chat screen, and what happens on it."""
