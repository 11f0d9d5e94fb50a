"""The memory file, and one reader for each foreign format."""
