"""Choosing the dialogue that answers a message."""

from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.style import guidance
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.traits import Traits


class Selector:
    def __init__(self, home: Home) -> None:
        self._home = home

    def style(self) -> str:
        return guidance(Traits(self._home).in_use())

    def choose(self, thread: Thread, turn: Turn) -> Move:
        return Move(style=self.style())
