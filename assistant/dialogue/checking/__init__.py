"""The checks on a finished reply, and their mends."""
