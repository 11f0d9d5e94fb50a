"""Replacing a few attributes of a model, to watch what is asked of it."""

from typing import Any


class Standin:
    """Has the attributes given to it, and its target's for all else."""

    def __init__(self, target: object, **own: Any) -> None:
        self._target = target
        self.__dict__.update(own)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._target, name)
