"""Files and piped text that come with a message."""
