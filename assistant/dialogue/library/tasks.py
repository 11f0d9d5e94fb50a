"""A task service as a dialogue of the library."""

from collections.abc import Mapping
from dataclasses import replace

from assistant.core.records import Turn
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.move import Move
from assistant.dialogue.style import opener
from assistant.dialogue.tasks.open_tasks import OpenTasks
from assistant.dialogue.tasks.service import Service
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import plain
from assistant.persona.traits import Traits


class Task(Dialogue):
    writes = True

    def __init__(self, name: str, services: Mapping[str, Service], open_tasks: OpenTasks, traits: Traits) -> None:
        self._service, self._services, self._open_tasks, self._traits = services[name], services, open_tasks, traits
        self.name, self.description, self.examples = name, self._service.schema.description, self._service.examples

    def requested(self, text: str) -> bool:
        return self._service.requested(text) is not None

    def suspected(self, text: str) -> bool:
        return self._service.suspected(text) is not None

    def start(self, thread: Thread, turn: Turn) -> Move:
        text = plain(turn.text)
        intent = self._service.requested(text) or self._service.suspected(text) or self._service.schema.intents[0].name
        move = self._open_tasks.start(thread, turn, self._services, self.name, intent)
        frame = self._open_tasks.in_hand(thread, self._services)
        under_way = frame is not None and frame.sources == (turn.id,) and frame.stage != "done"
        return replace(move, say=f"{opener(self._traits.in_use())} {move.say}".strip()) if under_way else move
