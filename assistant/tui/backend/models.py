"""Setting up the models."""

from collections.abc import Callable
from pathlib import Path

from assistant.core.cancel import Cancel
from assistant.core.models import Models
from assistant.core.settings import Settings
from assistant.inference.setup import Plan, SetupEvent, plan_setup, run_setup
from assistant.tui.backend.threads import threaded


class ModelsBackend:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._settings, self._models = settings, models
        self._cancel = Cancel()

    @threaded
    def can_chat(self) -> bool:
        return self._models.has("chat") and self._models.has("embedder")

    @threaded
    def can_learn(self) -> bool:
        return self._models.has("nli")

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
