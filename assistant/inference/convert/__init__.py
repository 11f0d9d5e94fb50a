"""Turning a published checkpoint into what runs. Only the set-up's child process imports this."""
