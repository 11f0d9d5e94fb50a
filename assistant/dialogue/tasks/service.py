"""What the engine needs from a service, and what passes between the two."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal

from assistant.dialogue.tasks.schema import Schema


@dataclass(frozen=True, kw_only=True)
class Frame:
    """Where a task stands. It is stored between turns, as JSON."""

    service: str
    intent: str
    values: dict[str, str] = field(default_factory=dict)
    stage: Literal["new", "asking", "confirming", "declined", "done"] = "new"
    slot: str = ""
    """The slot that was asked for."""
    offer: str = ""
    """The value that a yes would give it."""
    prompt: str = ""
    """The question that awaits an answer."""
    row: dict[str, str] = field(default_factory=dict)
    """The latest result."""
    seen: tuple[str, ...] = ()
    """The results that have been offered."""
    sources: tuple[str, ...] = ()
    digressions: int = 0
    """How many messages in a row have been about something else."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a message says about a task."""

    intent: str = ""
    """Another intent to switch to."""
    values: dict[str, str] = field(default_factory=dict)
    """An empty value clears its slot."""
    again: bool = False
    """Whether it asks for another result."""
    answer: str = ""
    """What to tell the user first, such as a detail of the latest result that they asked about."""


@dataclass(frozen=True)
class SlotQuestion:
    slot: str
    text: str
    offer: str = ""


@dataclass(frozen=True)
class Result:
    """What a call did or found, in words built from nothing but the service's own records."""

    text: str
    row: dict[str, str] = field(default_factory=dict)
    seen: tuple[str, ...] = ()
    used: dict[str, str] = field(default_factory=dict)
    """Values that the service searched by in place of those given. `text` says so."""


class Service(ABC):
    name: str
    schema: Schema
    examples: tuple[str, ...]
    """Typical requests, for the embedder to compare messages with."""

    @abstractmethod
    def requested(self, text: str) -> str | None:
        """The intent that a message unmistakably asks for."""

    @abstractmethod
    def suspected(self, text: str) -> str | None:
        """The intent that a message would be asking for, if it were meant for this service at all."""

    @abstractmethod
    def read(self, text: str, frame: Frame) -> Reading: ...

    @abstractmethod
    def ask(self, slot: str, frame: Frame) -> SlotQuestion:
        """The question for a missing slot."""

    @abstractmethod
    def settle(self, frame: Frame) -> dict[str, str] | SlotQuestion | Result:
        """With every required slot filled: the exact values of the call, or why it can't be made as it stands."""

    @abstractmethod
    def propose(self, frame: Frame) -> str:
        """The question that confirms a transaction. It names every value."""

    @abstractmethod
    def call(self, frame: Frame) -> Result: ...

    def continues(self, text: str, frame: Frame) -> bool:
        """Whether a request to this service amends its open task, rather than starting another."""
        return frame.stage != "done" and self.requested(text) == frame.intent

    def missing(self, frame: Frame) -> list[str]:
        """The slots to ask for, in order."""
        return [slot for slot in self.schema.intent(frame.intent).required_slots if slot not in frame.values]
