"""Setting up the models, and choosing between them."""

from collections.abc import Callable
from pathlib import Path

from assistant.api import Assistant
from assistant.core.cancel import Cancel
from assistant.core.models import Models
from assistant.core.settings import Settings
from assistant.inference.listing import Listed
from assistant.inference.setup import Plan, SetupEvent, plan_setup, run_setup
from assistant.tui.backend.threads import threaded


class ModelsBackend:
    def __init__(self, kith: Assistant, settings: Settings, models: Models) -> None:
        self._kith, self._settings, self._models = kith, settings, models
        self._cancel = Cancel()

    @threaded
    def can_chat(self) -> bool:
        return self._models.has("chat") and self._models.has("embedder")

    @threaded
    def can_learn(self) -> bool:
        return self._models.has("nli")

    @threaded
    def chat_name(self) -> str:
        return self._kith.model_name()

    @threaded
    def chat_models(self, query: str) -> list[Listed]:
        """Those with every word of the query in their name or place, the one in use first."""
        usable = [one for one in self._kith.models() if one.role == "chat" and (one.ready or one.note)]
        words = query.casefold().split()
        found = [one for one in usable if all(word in f"{one.name} {one.place}".casefold() for word in words)]
        return sorted(found, key=lambda one: not one.in_use)

    def use(self, name: str, stop: Cancel) -> Listed:
        """It blocks, and must not overlap a turn."""
        with stop.active():
            model = self._kith.use_model(name)
        self._settings = self._settings.with_chat(model.id)
        return model

    @threaded
    def remove(self, name: str) -> Listed:
        return self._kith.remove_model(name)

    @threaded
    def plan(self, *, lighter: bool = True, from_folder: Path | None = None) -> Plan:
        return plan_setup(self._settings, upgrade=False, lighter=lighter, from_folder=from_folder)

    @threaded
    def install(self, plan: Plan, hear: Callable[[SetupEvent], object]) -> None:
        self._cancel = Cancel()
        for event in self._cancel.over(run_setup(plan)):
            hear(event)

    def stop(self) -> None:
        self._cancel.cancel()
