"""The chat prompt: its wording, and a window that only grows at its end."""
