"""Kith: a terminal assistant that gets to know you."""
