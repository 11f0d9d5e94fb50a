"""One turn, in reading order: `turn`, `evidence`, `reckoning`, `prompt`, `reply`, `verify`."""
