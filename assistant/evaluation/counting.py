"""Counting what is asked of the chat model."""

from collections.abc import Callable
from typing import Any, cast

from assistant.core.models import Models
from assistant.evaluation.standin import Standin


class CallCounter:
    """Stands between Kith and its models, above any cache. Give `models` to one home."""

    def __init__(self, models: Models) -> None:
        self.calls = 0
        self.models = cast(Models, Standin(models, chat=self._chat))
        self._models = models

    def _chat(self) -> Standin:
        chat = self._models.chat()
        counted = {name: self._counted(getattr(chat, name)) for name in ("complete", "score", "stream")}
        return Standin(chat, **counted)

    def _counted(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            self.calls += 1
            return method(*arguments, **named)

        return call
