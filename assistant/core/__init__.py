"""Records, events, settings, errors and the interfaces of the models. Imports nothing else of Kith."""
