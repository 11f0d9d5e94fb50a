"""What memory has to say about one message, and whether that answers it."""
