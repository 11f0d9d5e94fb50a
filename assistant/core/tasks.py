"""The records of tasks and of style."""
