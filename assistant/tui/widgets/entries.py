"""What a transcript is made of."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from textual.content import Content


@dataclass(frozen=True)
class Source:
    """A memory that was put in front of the model."""

    id: str
    kind: str
    text: str
    speaker: str
    said_at: datetime


@dataclass(frozen=True, eq=False)
class Said:
    text: str
    id: str = ""
    whole: bool = False
    """Whether a long message is shown in full."""


@dataclass(frozen=True, eq=False)
class Reply:
    text: str = ""
    id: str = ""
    sources: tuple[Source, ...] = ()
    remark: str = ""
    """What became of it: being thought about, stopped, or corrected."""


Tone = Literal["quiet", "memory", "warning", "error", "reminder"]


@dataclass(frozen=True, eq=False)
class Note:
    """A line from the app itself, which is no part of the conversation."""

    text: str
    tone: Tone = "quiet"
    label: str = ""
    action: str = ""
    """What a click on `label` runs."""


@dataclass(frozen=True, eq=False)
class Banner:
    content: Content


Entry = Said | Reply | Note | Banner
