"""What passes from reading a request to carrying it out."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from assistant.core.tasks import ListItem, Reminder
from assistant.language.when.parts import When
from assistant.tasks.actions.kinds import KINDS, Action

Target = Reminder | ListItem


@dataclass(frozen=True, kw_only=True)
class Command:
    label: str
    said: str
    """The user's words for it."""
    text: str = ""
    name: str = ""
    """Of a list; or the words that a correction replaces; or something of unknown date that a time goes by."""
    when: When = field(default_factory=When)
    by: timedelta | None = None
    """How far a reminder is to move, if no time is given."""
    fired: bool = False
    """Whether its target is the reminder that has just fired."""
    targets: tuple[str, ...] = ()
    among: tuple[str, ...] = ()
    """If it is unclear which is meant, the ids to choose from."""
    unfound: tuple[str, ...] = ()
    """Descriptions that fit nothing."""
    sources: tuple[str, ...] = ()

    @property
    def action(self) -> Action:
        return KINDS[self.label].action

    @property
    def fits(self) -> bool:
        """Whether it has something to act on, if it needs that."""
        return bool(self.targets or self.among) or self.action in ("set", "add", "read", "undo")


@dataclass(frozen=True)
class Question:
    """A command that lacks something."""

    command: Command
    slot: Literal["text", "time", "which"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a command did or showed. `text` is written only once the store holds it."""

    text: str
    about: tuple[str, ...] = ()
    """The ids of what it names, in order."""
    list_name: str = ""
    changes: tuple[tuple[Target, Target], ...] = ()
    """Each record as an undo would leave it, and as it is now."""


@dataclass(frozen=True, kw_only=True)
class Focus:
    """What the conversation's latest command was about, which "it" and "the second one" refer to."""

    label: str = ""
    about: tuple[str, ...] = ()
    list_name: str = ""
    fresh: bool = False
    """Whether nothing else has been spoken of since."""
