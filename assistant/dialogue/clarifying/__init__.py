"""Asking which one is meant, when memory holds several."""
