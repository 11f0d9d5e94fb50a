"""Schema-guided tasks: one engine, and the services that it drives."""
