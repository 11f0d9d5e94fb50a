"""What a conversation carries from one turn to the next. It is stored as JSON, so that it outlives the process."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from assistant.dialogue.clarifying.inquiry import Inquiry
from assistant.dialogue.tasks.service import Frame
from assistant.tasks.actions.command import Focus, Question, Target


@dataclass(frozen=True)
class ForDialogue:
    """A dialogue of the library has asked something."""

    dialogue: str
    subject: str = ""
    ids: tuple[str, ...] = ()
    step: int = 0
    kind: Literal["dialogue"] = "dialogue"


@dataclass(frozen=True)
class ForClarity:
    """Kith has asked which thing a request means."""

    inquiry: Inquiry
    dialogue: str
    """The one that is to answer the request."""
    kind: Literal["clarity"] = "clarity"


@dataclass(frozen=True)
class ForService:
    """The last frame is the task in hand. The one under it, if any, was interrupted and is taken up again."""

    frames: tuple[Frame, ...]
    kind: Literal["service"] = "service"


@dataclass(frozen=True)
class ForDetail:
    """Requests about reminders or lists that lack something. The first has been asked."""

    questions: tuple[Question, ...]
    digressions: int = 0
    """How many messages in a row have been about something else."""
    kind: Literal["detail"] = "detail"


Waiting = Annotated[ForDialogue | ForClarity | ForService | ForDetail, Field(discriminator="kind")]
"""Kith waits for one thing at most, so that a "yes" can only ever mean one."""


@dataclass(frozen=True)
class Acted:
    """The latest thing done or shown."""

    position: int
    """Of the user's last message about it."""
    focus: Focus
    changes: tuple[tuple[Target, Target], ...] = ()


@dataclass(frozen=True)
class Carried:
    waiting: Waiting | None = None
    acted: Acted | None = None
