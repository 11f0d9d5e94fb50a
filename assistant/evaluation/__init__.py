"""Measuring Kith on public data, through the same `Assistant` that people use."""
