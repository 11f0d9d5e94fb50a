"""One line of the agenda."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

EntryKind = Literal["reminder", "event", "plan", "occasion", "todo"]
MOST_DAYS = 3660
"""The longest span that can be asked for."""


@dataclass(frozen=True, kw_only=True)
class AgendaEntry:
    id: str
    """That of the reminder, event, fact, turn or list item. The repeats of one thing share it."""
    kind: EntryKind
    text: str
    day: date | None = None
    """None for a to-do."""
    at: datetime | None = None
    """On the user's clocks. None for what has no time of day."""
    ends_at: datetime | None = None
    repeat: str | None = None
    """An iCalendar RRULE."""
    missed: bool = False
    """Whether it is a reminder that fell due and has not been shown."""

    @property
    def order(self) -> tuple[date, float, str]:
        return self.day or date.max, self.at.timestamp() if self.at else 0, self.text if self.day else ""


def clock_of(entry: AgendaEntry) -> str:
    return f"{entry.at:%H:%M}" + (f"–{entry.ends_at:%H:%M}" if entry.ends_at else "") if entry.at else ""
