"""A reminder as a command leaves it: new, moved, snoozed or skipped. Nothing here is stored."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from assistant.core.errors import InputError
from assistant.core.records import new_id
from assistant.core.tasks import Reminder
from assistant.language.rrules import on_day, remaining
from assistant.language.when.parts import When
from assistant.language.when.spoken import spoken_day, spoken_moment
from assistant.tasks.actions.command import Command
from assistant.tasks.actions.scheduling import timing
from assistant.tasks.moments import next_repeat, schedule
from assistant.tasks.planner import moved_on
from assistant.tasks.zones import zone_name, zone_named

_SNOOZE = timedelta(minutes=10)


class Unusable(Exception):
    """The time is missing or can't be used. `kept` is the part of it that an answer need not repeat."""

    def __init__(self, why: str, kept: When) -> None:
        super().__init__(why)
        self.kept = kept


def scheduled(command: Command, now: datetime) -> Reminder:
    if command.name:
        raise Unusable("", command.when)
    first, rule = _first(command.when, {}, command.said, now)
    return Reminder(
        id=new_id(),
        text=command.text,
        due_at=first,
        starts_at=first,
        zone=zone_name(first),
        repeat=rule,
        sources=command.sources,
        updated_at=now,
    )


def rescheduled(old: Reminder, command: Command, now: datetime) -> Reminder:
    """A series moves as a whole: a weekly one to the weekday named."""
    zone, when = zone_named(old.zone), command.when
    due = old.due_at.astimezone(zone if old.repeat and not when.clock else now.tzinfo)
    if command.by:
        to = due + command.by
        when = When(day=to.date() if to.date() != due.date() else None, clock=(to.hour, to.minute), exact=True)
    known = {"time": f"{due:%H:%M}", "date": f"{due:%F}", "zone": zone_name(due)}
    if old.repeat:
        rule = remaining(old.repeat, old.starts_at.astimezone(zone), old.due_at)
        known["repeat"] = on_day(rule, when.day) if when.day else rule
    first, rule = _first(when, known, command.said, now)
    return replace(
        old, due_at=first, starts_at=first, zone=zone_name(first), repeat=rule, status="waiting", updated_at=now
    )


def snoozed(old: Reminder, command: Command, now: datetime) -> Reminder:
    """Only its next firing moves. One that has yet to fire is put off from when it is due."""
    just_fired = old.status == "fired" or (old.repeat and command.fired)
    start = now if just_fired else max(now, old.due_at)
    when = replace(command.when, until=None, day=command.when.day or command.when.until)
    if when == When():
        due = (start.astimezone(UTC) + (command.by or _SNOOZE)).astimezone(now.tzinfo)
    else:
        here = old.due_at.astimezone(now.tzinfo)
        known = {"time": f"{here:%H:%M}"} | ({} if just_fired else {"date": f"{here:%F}"})
        due, _ = _first(replace(when, repeat=None), known, command.said, now)
    return replace(old, due_at=due, starts_at=old.starts_at if old.repeat else due, status="waiting", updated_at=now)


def skipped(old: Reminder, command: Command, now: datetime) -> Reminder:
    """The next firing, or the first on the day or in the week that is named."""
    day = command.when.day
    if old.repeat and day and day > old.due_at.astimezone(now.tzinfo).date():
        start, eve = old.starts_at.astimezone(zone_named(old.zone)), datetime.combine(day, time(), now.tzinfo)
        once = next_repeat(old.repeat, start, eve - timedelta(seconds=1))
        if once is None or once - eve >= timedelta(7 if "week" in command.said.lower() else 1):
            raise InputError(f"“{old.text}” isn't due {spoken_day(day, now.date())}.")
        return replace(old, skipped=(*old.skipped, once), updated_at=now)
    after = moved_on(old, max(now, old.due_at), now)
    return after if after.status == "waiting" else replace(after, status="cancelled")


def _first(when: When, known: dict[str, str], about: str, now: datetime) -> tuple[datetime, str]:
    if when.impossible:
        raise Unusable(f"“{when.impossible}” isn't a real date or time.", When(day=when.day, repeat=when.repeat))
    try:
        changed = timing(when, now, known, about)
        values = known | changed
        if not (changed and values.get("time")):
            raise Unusable("I don't know when that is." * bool(when.before), replace(when, before=None))
        first, rule = schedule(values, now)
    except (OverflowError, ValueError) as error:
        raise Unusable("That is too far ahead.", When()) from error
    if first.timestamp() <= now.timestamp():
        today = When(day=when.day) if when.day == now.date() else When()
        raise Unusable(f"That time, {spoken_moment(first, now)}, has passed.", today)
    return first, rule
