"""What a transcript is made of."""

import re
from dataclasses import dataclass
from typing import Literal

from textual.content import Content

from assistant.core.events import Source

_FENCE = re.compile(r"(?m)^ *((?:```|~~~).*)")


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
    cut_off: bool = False
    continuable: bool = False
    """Whether it was cut off, and nothing has been said since."""
    fence: str = ""
    """The opening of a code block that the reply before it was cut off in."""

    @property
    def markdown(self) -> str:
        return self.fence + self.text

    @property
    def open_fence(self) -> str:
        fences = _FENCE.findall(self.markdown) if self.cut_off else []
        return f"{fences[-1]}\n" if len(fences) % 2 else ""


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
