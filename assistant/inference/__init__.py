"""The models: their catalogue, their set-up, and the runtimes behind `assistant.core.models`."""
