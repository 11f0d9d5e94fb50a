"""Setting up the models, and choosing between them."""

from collections.abc import Callable
from pathlib import Path

from assistant import Assistant, ModelEntry, SetupEvent, SetupPlan
from assistant.core.cancel import Cancel
from assistant.tui.backend.threads import threaded


class ModelsBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith = kith
        self._cancel = Cancel()

    @threaded
    def can_chat(self) -> bool:
        return self._kith.has_model("chat") and self._kith.has_model("embedder")

    @threaded
    def can_learn(self) -> bool:
        return self._kith.has_model("nli")

    @threaded
    def chat_name(self) -> str:
        return self._kith.model_name()

    @threaded
    def chat_models(self, query: str) -> list[ModelEntry]:
        """Those with every word of the query in their name or place, the one in use first."""
        usable = [one for one in self._kith.models() if one.role == "chat" and (one.ready or one.note)]
        words = query.casefold().split()
        found = [one for one in usable if all(word in f"{one.name} {one.place}".casefold() for word in words)]
        return sorted(found, key=lambda one: not one.in_use)

    def use(self, name: str, stop: Cancel) -> ModelEntry:
        """It blocks, and must not overlap a turn."""
        with stop.active():
            return self._kith.use_model(name)

    @threaded
    def remove(self, name: str) -> ModelEntry:
        return self._kith.remove_model(name)

    @threaded
    def plan(self, *, lighter: bool = True, from_folder: Path | None = None) -> SetupPlan:
        return self._kith.model_setup().plan(upgrade=False, lighter=lighter, from_folder=from_folder)

    @threaded
    def install(self, plan: SetupPlan, hear: Callable[[SetupEvent], object]) -> None:
        self._cancel = Cancel()
        for event in self._cancel.over(self._kith.model_setup().install(plan)):
            hear(event)

    def stop(self) -> None:
        self._cancel.cancel()
