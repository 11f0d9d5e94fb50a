"""Reminders: reading a request or an answer, telling which one is meant, and the service that keeps them."""
