"""Schema-guided tasks: the engine that drives the services that the user adds."""
