"""Reminders and lists, as the front ends see them."""

from dataclasses import replace
from datetime import datetime

from assistant.core.records import starting_with
from assistant.core.tasks import ListItem, Reminder
from assistant.memory.home import Home
from assistant.tasks.when.moments import next_repeat
from assistant.tasks.zones import zone_named


class Planner:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._store = home.store

    def reminders(self, past: bool = False) -> list[Reminder]:
        """Those that have yet to fire, soonest first; with `past`, the fired and cancelled ones too."""
        found = [reminder for reminder in self._store.all(Reminder) if past or reminder.status == "waiting"]
        return sorted(found, key=lambda reminder: (reminder.due_at.timestamp(), reminder.id))

    def next_due(self) -> datetime | None:
        return next((reminder.due_at for reminder in self.reminders()), None)

    def take_due(self) -> list[Reminder]:
        """Those due now or missed, with the time at which they were due. Only one caller ever gets each."""
        now = self._home.now()
        if not self._due(now):
            return []
        with self._store.database.locked():
            due = self._due(now)
            self._store.write(_after_firing(reminder, now) for reminder in due)
        return due

    def cancel(self, id: str) -> Reminder:
        """Stop a reminder. The start of its id is enough."""
        old = starting_with(id, self.reminders(), "waiting reminder", "kith reminders")
        new = replace(old, status="cancelled", updated_at=self._home.now())
        self._store.write([new], unchanged=[old])
        return new

    def items(self, name: str | None = None, past: bool = False) -> list[ListItem]:
        """The open items of one list or of all, by list and then by age; with `past`, the ticked ones too."""
        wanted = ("open", "done") if past else ("open",)
        found = [i for i in self._store.all(ListItem) if i.status in wanted and name in (None, i.list_name)]
        return sorted(found, key=lambda item: (item.list_name, item.added_at, item.id))

    def tick(self, id: str) -> ListItem:
        """Mark an item as done. The start of its id is enough."""
        old = starting_with(id, self.items(), "open item", "kith lists")
        new = replace(old, status="done", updated_at=self._home.now())
        self._store.write([new], unchanged=[old])
        return new

    def icalendar(self) -> str:
        """The waiting reminders as events with alarms, for any calendar to import."""
        from assistant.tasks.ics import calendar_of

        return calendar_of(self.reminders())

    def _due(self, now: datetime) -> list[Reminder]:
        return [reminder for reminder in self.reminders() if reminder.due_at.timestamp() <= now.timestamp()]


def _after_firing(reminder: Reminder, now: datetime) -> Reminder:
    if reminder.repeat:
        start = reminder.starts_at.astimezone(zone_named(reminder.zone))
        if following := next_repeat(reminder.repeat, start, now):
            return replace(reminder, due_at=following, updated_at=now)
    return replace(reminder, status="fired", updated_at=now)
