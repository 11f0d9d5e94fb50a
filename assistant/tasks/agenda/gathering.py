"""The entries of some days."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile

from dateutil.relativedelta import relativedelta

from assistant.core.agenda import MOST_DAYS, AgendaEntry
from assistant.core.errors import InputError
from assistant.core.tasks import CalendarEvent, Reminder
from assistant.memory.home import Home
from assistant.tasks.agenda.told import Told, told
from assistant.tasks.lists import TO_DO
from assistant.tasks.moments import repeats_after
from assistant.tasks.planner import Planner, firings
from assistant.tasks.zones import local_time, on_the_clock, zone_named

# Bounds the work for a rule such as "every minute".
_MOST_REPEATS = 20_000


def agenda(home: Home, first: date | None = None, days: int = 7) -> list[AgendaEntry]:
    """In order, with the open to-dos last. What is over is left out, but a missed reminder counts as today's."""
    now, planner = local_time(home), Planner(home)
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"An agenda can cover 1 to {MOST_DAYS:,} days, not {days}.")
    first = first or now.date()
    if first.year > now.year + 1000:
        raise InputError(f"{first} is too far ahead for an agenda.")
    first, end = max(first, now.date()), first + timedelta(days)
    since = max(now, datetime.combine(first, time(), now.tzinfo) - timedelta(seconds=1))
    dated = [
        *(entry for reminder in planner.reminders() for entry in _of_reminder(reminder, since, end, now)),
        *(entry for event in home.store.all(CalendarEvent) for entry in _of_event(event, since, first, end)),
        *(entry for one in told(home) for entry in _of_told(one, first, end, now)),
    ]
    within = [e for e in dated if e.day and (first == now.date() < end if e.missed else first <= e.day < end)]
    todos = [AgendaEntry(id=item.id, kind="todo", text=item.text) for item in planner.items(TO_DO)]
    return [*sorted(within, key=lambda entry: entry.order), *todos]


def _of_reminder(reminder: Reminder, since: datetime, end: date, now: datetime) -> Iterator[AgendaEntry]:
    """At most once a day, so that an hourly one does not bury the rest."""
    times, last = [reminder.due_at, *_until(end, firings(reminder, max(since, reminder.due_at)), now)], None
    for at in (one.astimezone(now.tzinfo) for one in times):
        if at.date() != last:
            last, missed = at.date(), at.timestamp() <= now.timestamp()
            rule = reminder.repeat or None
            yield AgendaEntry(
                id=reminder.id, kind="reminder", text=reminder.text, day=last, at=at, repeat=rule, missed=missed
            )


def _of_event(event: CalendarEvent, since: datetime, first: date, end: date) -> Iterator[AgendaEntry]:
    """One that lasts several days is on each of them."""
    if event.status == "cancelled":
        return
    start, lasts = event.starts_at.astimezone(zone_named(event.zone)), event.ends_at - event.starts_at
    starts = [start]
    if event.repeat:
        starts += _until(
            end + timedelta(1), repeats_after(event.repeat, start, max(start, since - lasts - timedelta(1))), since
        )
    skipped = {one.timestamp() for one in event.skipped}
    for begins in (one for one in starts if one.timestamp() not in skipped):
        begins = begins if event.all_day else begins.astimezone(since.tzinfo)
        ends = begins + lasts
        day, last = max(first, begins.date()), max(begins, ends - timedelta(seconds=1)).date()
        while day <= last and day < end and (event.all_day or ends >= since):
            timed = not event.all_day and day == begins.date()
            yield AgendaEntry(
                id=event.id,
                kind="event",
                text=event.text,
                day=day,
                at=begins if timed else None,
                ends_at=ends if timed and lasts else None,
                repeat=event.repeat or None,
            )
            day += timedelta(1)


def _of_told(one: Told, first: date, end: date, now: datetime) -> Iterator[AgendaEntry]:
    if one.yearly:
        for year in range(first.year, end.year + 1):
            day = one.day + relativedelta(year=year)
            yield AgendaEntry(id=one.id, kind="occasion", text=one.text, day=day, repeat="FREQ=YEARLY")
        return
    at = on_the_clock(datetime.combine(one.day, one.clock), now.tzinfo) if one.clock else None
    if at is None or at > now:
        yield AgendaEntry(id=one.id, kind="plan", text=one.text, day=one.day, at=at)


def _until(end: date, times: Iterator[datetime], here: datetime) -> Iterator[datetime]:
    return takewhile(lambda at: at.astimezone(here.tzinfo).date() < end, islice(times, _MOST_REPEATS))
