"""The profile: a summary of the user, each line of which points to its facts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from assistant.core.records import Key, Record, Words

Heading = Literal[
    "biography", "constraints", "likes", "dislikes", "preferences", "interests", "routines", "now", "instructions"
]


@dataclass(frozen=True, kw_only=True)
class ProfileLine(Record):
    kind = "profile"

    heading: Heading
    text: Words
    facts: tuple[Key, ...]
    edited: bool = False
    """Whether the user wrote or hid this line, in which case no refresh touches it."""
    hidden: bool = False
    updated_at: datetime


@dataclass(frozen=True)
class Profile:
    lines: tuple[ProfileLine, ...]

    @property
    def biography(self) -> str:
        return " ".join(line.text for line in self.under("biography"))

    def under(self, heading: Heading) -> list[ProfileLine]:
        return [line for line in self.lines if line.heading == heading]
