"""Reminders as an iCalendar file."""

from collections.abc import Iterable
from datetime import UTC, timedelta

from icalendar import Alarm, Calendar, Event, vRecur

from assistant.core.tasks import Reminder
from assistant.core.text import printable
from assistant.tasks.zones import zone_named


def calendar_of(reminders: Iterable[Reminder]) -> str:
    calendar = Calendar()
    calendar.add("prodid", "-//Kith//Reminders//EN")
    calendar.add("version", "2.0")
    for reminder in reminders:
        calendar.add_component(_event(reminder))
    calendar.add_missing_timezones()
    return str(calendar.to_ical().decode())


def _event(reminder: Reminder) -> Event:
    # iCalendar has no way to write a bare offset.
    zone = UTC if reminder.zone.startswith(("+", "-")) else zone_named(reminder.zone)
    event, alarm = Event(), Alarm()
    event.add("uid", f"{reminder.id}@kith")
    event.add("dtstamp", reminder.updated_at.astimezone(UTC))
    event.add("dtstart", reminder.starts_at.astimezone(zone))
    event.add("summary", printable(reminder.text))
    if reminder.repeat:
        event.add("rrule", vRecur.from_ical(reminder.repeat))
    for left_out in reminder.skipped:
        event.add("exdate", left_out.astimezone(zone))
    alarm.add("action", "DISPLAY")
    alarm.add("description", printable(reminder.text))
    alarm.add("trigger", timedelta(0))
    event.add_component(alarm)
    return event
