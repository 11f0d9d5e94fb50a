"""The records of tasks and of style. Removal is a status, so that a merge can't bring a thing back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from assistant.core.records import Key, Record, Words

Trait = Literal["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"]
Level = Literal["high", "low"]
UNDO = "Say “undo” to take it back."
"""Ends the notice of an action that can be undone."""
UNDO_EXCHANGES = 6
"""How far back an undo reaches."""


@dataclass(frozen=True, kw_only=True)
class Reminder(Record):
    kind = "reminder"

    text: Words
    due_at: datetime
    """When it next fires."""
    starts_at: datetime
    """The first time that was asked for. Repeats keep its time of day on the clocks of `zone`."""
    zone: Key
    """An IANA time zone, or a fixed offset such as `+05:30`."""
    repeat: Key = ""
    """An iCalendar RRULE, such as `FREQ=WEEKLY;BYDAY=MO`."""
    skipped: tuple[datetime, ...] = ()
    """Later repeats that are left out."""
    status: Literal["waiting", "fired", "cancelled"] = "waiting"
    sources: tuple[Key, ...] = ()
    updated_at: datetime

    @property
    def moment(self) -> datetime:
        return self.due_at


@dataclass(frozen=True, kw_only=True)
class CalendarEvent(Record):
    """An event of an imported calendar. Its id derives from its UID, so that a later import updates it."""

    kind = "event"

    text: Words
    starts_at: datetime
    ends_at: datetime
    all_day: bool = False
    """If so, only the dates count, and the end's is the first after the event."""
    zone: Key
    repeat: Key = ""
    """An RRULE on the clocks of `zone`."""
    skipped: tuple[datetime, ...] = ()
    """The starts of repeats that are left out, or that another event replaces."""
    calendar: Key = ""
    """An id for the calendar that it came from."""
    status: Literal["confirmed", "cancelled"] = "confirmed"
    updated_at: datetime

    @property
    def moment(self) -> datetime:
        return self.starts_at


@dataclass(frozen=True, kw_only=True)
class ListItem(Record):
    kind = "item"

    list_name: Words
    """In lower case: `to-do`, `shopping`, or a name of the user's."""
    text: Words
    status: Literal["open", "done", "removed"] = "open"
    sources: tuple[Key, ...] = ()
    added_at: datetime
    updated_at: datetime

    @property
    def moment(self) -> datetime:
        return self.added_at


@dataclass(frozen=True, kw_only=True)
class Transaction(Record):
    """A confirmed call to a service that the user added, such as a booking."""

    kind = "transaction"

    service: Key
    intent: Key
    values: dict[Key, Words]
    sources: tuple[Key, ...] = ()
    made_at: datetime

    @property
    def moment(self) -> datetime:
        return self.made_at


@dataclass(frozen=True, kw_only=True)
class Topic(Record):
    """A topic that Kith has brought up, and so never will again. Its id is derived from the subject's."""

    kind = "topic"

    opened_at: datetime

    @property
    def moment(self) -> datetime:
        return self.opened_at


@dataclass(frozen=True, kw_only=True)
class TraitCues(Record):
    """The signs of personality in one turn."""

    kind = "cues"

    cues: tuple[Key, ...]
    """The names of the cues, and none of the user's words."""
    sources: tuple[Key, ...]
    said_at: datetime

    @property
    def moment(self) -> datetime:
        return self.said_at


@dataclass(frozen=True, kw_only=True)
class TraitChoice(Record):
    """The user's say over one trait. Its id is `derived_id("trait", trait)`."""

    kind = "trait"

    trait: Trait
    choice: Literal["high", "low", "off", "auto"]
    updated_at: datetime
