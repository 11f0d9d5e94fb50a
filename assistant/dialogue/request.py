"""What kind of thing a message asks for, going by labelled examples."""

from dataclasses import dataclass

from assistant.core.models import Labels, Models

PERSONAL = ("recall", "former", "several", "count", "sum", "difference", "elapsed", "order")
"""The kinds of request that only memory can answer."""


@dataclass(frozen=True)
class Request:
    text: str
    kinds: Labels

    @property
    def personal(self) -> float:
        """The probability that it asks about the user's own life."""
        return self.kinds.of(*PERSONAL)

    @property
    def asks_memory(self) -> bool:
        return self.personal >= 1 / 2


def read_request(models: Models, text: str) -> Request:
    return Request(text, models.classify("requests", [text])[0])
