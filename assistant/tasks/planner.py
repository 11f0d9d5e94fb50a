"""Reminders and lists, for front ends and programs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from assistant.core.errors import InputError
from assistant.core.records import Marker, new_id, starting_with
from assistant.core.tasks import ListItem, Reminder
from assistant.core.text import storable
from assistant.language.rrules import wall_rule
from assistant.memory.home import Home
from assistant.tasks.lists import list_name
from assistant.tasks.moments import next_repeat, repeats_after
from assistant.tasks.zones import local_time, on_the_clock, zone_name, zone_named

_LAST_FIRED = "marker:last-fired"
_JUST_SECONDS = 12 * 3600


class Planner:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._store = home.store

    def now(self) -> datetime:
        """On the user's clocks."""
        return local_time(self._home)

    def reminders(self, past: bool = False) -> list[Reminder]:
        """Those that have yet to fire, soonest first; with `past`, the fired and cancelled ones too."""
        found = [reminder for reminder in self._store.all(Reminder) if past or reminder.status == "waiting"]
        return sorted(found, key=lambda reminder: (reminder.due_at.timestamp(), reminder.id))

    def next_due(self) -> datetime | None:
        return next((reminder.due_at for reminder in self.reminders()), None)

    def take_due(self, deliver: Callable[[Reminder], None] | None = None) -> list[Reminder]:
        """Those due now or missed, with the time at which they were due. Only one caller ever gets each.

        One that `deliver` fails on stays due.
        """
        now = self._home.now()
        if not self._due(now):
            return []
        with self._store.database.locked():
            due = self._due(now)
            for reminder in due:
                if deliver:
                    deliver(reminder)
                fired = Marker(id=_LAST_FIRED, value=f"{reminder.id} {now.timestamp()}")
                self._store.write([moved_on(reminder, now, now), fired])
        return due

    def just_fired(self) -> Reminder | None:
        """The latest to fire, for as long as "snooze" could mean it."""
        if not (marker := self._store.get(Marker, _LAST_FIRED)):
            return None
        id, at = marker.value.split()
        found = self._store.get(Reminder, id) if self._home.now().timestamp() - float(at) < _JUST_SECONDS else None
        return found if found and found.status != "cancelled" else None

    def remind(self, text: str, at: datetime, repeat: str = "") -> Reminder:
        """`at` is on the user's clocks unless it has a zone. With `repeat`, it is where the series starts."""
        now, text = local_time(self._home), " ".join(storable(text).split())
        if not text:
            raise InputError("A reminder needs a text.")
        start = at if at.tzinfo else on_the_clock(at, now.tzinfo)
        if not isinstance(start.tzinfo, ZoneInfo):
            start = start.astimezone(now.tzinfo)
        rule = wall_rule(repeat, start) if repeat else ""
        due = next_repeat(rule, start, now) if rule else start
        if due is None or due.timestamp() <= now.timestamp():
            raise InputError(
                f"{at:%Y-%m-%d %H:%M} has passed{', with all its repeats' * bool(rule)}. Give a later time."
            )
        made = Reminder(
            id=new_id(), text=text, due_at=due, starts_at=start, zone=zone_name(start), repeat=rule, updated_at=now
        )
        self._store.write([made])
        return made

    def cancel(self, id: str) -> Reminder:
        """Stop a reminder. The start of its id is enough."""
        old = starting_with(id, self.reminders(), "waiting reminder", "kith reminders")
        new = replace(old, status="cancelled", updated_at=self._home.now())
        self._store.write([new], unchanged=[old])
        return new

    def items(self, name: str | None = None, past: bool = False) -> list[ListItem]:
        """The open items of one list or of all, by list and then by age; with `past`, the ticked ones too."""
        wanted = ("open", "done") if past else ("open",)
        name = name and (list_name(name) or name)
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


def firings(reminder: Reminder, after: datetime) -> Iterator[datetime]:
    """Its repeats after a moment."""
    if reminder.repeat:
        start, skipped = (
            reminder.starts_at.astimezone(zone_named(reminder.zone)),
            {at.timestamp() for at in reminder.skipped},
        )
        yield from (at for at in repeats_after(reminder.repeat, start, after) if at.timestamp() not in skipped)


def moved_on(reminder: Reminder, after: datetime, now: datetime) -> Reminder:
    """At its first repeat after `after`, or else over."""
    if following := next(firings(reminder, after), None):
        return replace(reminder, due_at=following, updated_at=now)
    return replace(reminder, status="fired", updated_at=now)
