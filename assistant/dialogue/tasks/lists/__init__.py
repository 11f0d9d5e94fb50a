"""Lists: how people talk about them, and the service that keeps them."""
