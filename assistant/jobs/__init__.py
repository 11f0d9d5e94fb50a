"""Background work: the queue, and the clock that runs it while the user is idle."""
