"""What every reader yields."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from assistant.core.errors import InputError

Role = Literal["user", "assistant", "note"]
UNREADABLE = "unreadable file"


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The foreign conversation that a message belongs to."""

    source: str
    key: str | None = None
    """Its id in the foreign format."""
    title: str = ""
    started_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class IncomingMessage:
    origin: Origin
    role: Role
    text: str
    at: datetime | None = None
    """Without a UTC offset, it is local time."""
    speaker: str = ""
    id: str | None = None


@dataclass(frozen=True)
class Enclosure:
    """A Markdown document inside an export."""

    name: str
    text: str
    at: datetime | None


@dataclass(frozen=True)
class Skip:
    """Something that was left out."""

    reason: str
    """The same words for each case of a kind, so that they can be counted."""
    detail: str = ""
    fault: bool = True
    """False for what is left out by design, such as a tool call."""


class Unreadable(Exception):
    """One line or conversation is at fault, and the rest of the file may be sound."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.skip = Skip(reason, detail)


class UnreadableFile(InputError):
    """`cause` goes on from the file's name, and holds none of its words. A `passing` fault may be gone next time."""

    def __init__(self, name: str, cause: str, *, passing: bool = False) -> None:
        super().__init__(f"{name} {cause}")
        self.cause, self.passing = cause, passing
