"""What a turn or a job reports while it runs, and what recall returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

HitKind = Literal["turn", "fact", "document"]


@dataclass(frozen=True, kw_only=True)
class Hit:
    id: str
    """The id of the turn or fact."""
    kind: HitKind
    text: str
    said_at: datetime
    score: float
    """Orders the hits of one query, and means nothing beyond that."""
    speaker: str = ""
    """For a document, its file name."""
    conversation: str | None = None
    external_id: str | None = None
    external_conversation: str | None = None


@dataclass(frozen=True)
class Source:
    """A memory that was put in front of the model."""

    id: str
    kind: str
    text: str
    speaker: str
    said_at: datetime


@dataclass(frozen=True)
class Heard:
    """The user's message is safely on disk (or, in incognito, in memory)."""

    id: str
    masked: str = ""
    """The message as it was stored, if a secret in it was masked."""


@dataclass(frozen=True)
class Recalled:
    """The memories put in front of the model for this reply."""

    hits: tuple[Hit, ...]


@dataclass(frozen=True)
class Token:
    """The next piece of the reply."""

    text: str


@dataclass(frozen=True)
class Corrected:
    """The reply so far failed a check against memory, and `text` replaces all of it."""

    text: str
    reason: str


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, which is not part of the reply."""

    text: str


@dataclass(frozen=True)
class Changed:
    """The message corrected a fact. `id` is the refinement's, for `undo`."""

    id: str
    text: str


@dataclass(frozen=True)
class Replied:
    """The last event of a turn: the whole reply, as stored."""

    id: str
    text: str
    stopped: bool = False
    cut_off: bool = False
    """Whether it ran into its limit, and can be continued."""


@dataclass(frozen=True)
class Progress:
    """How far a job, an import or the reading of a long attachment has come."""

    name: str
    done: int
    total: int
    seconds_left: float | None = None
    """An estimate, once there is enough to go on."""


Event = Heard | Recalled | Token | Corrected | Notice | Changed | Progress | Replied


@dataclass(frozen=True)
class Rest:
    """The background has stopped."""

    why: Literal["done", "interrupted", "battery", "models", "failed"]
    detail: str = ""
