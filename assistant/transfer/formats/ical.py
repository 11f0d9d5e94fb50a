"""An iCalendar file's events."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, tzinfo
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from assistant.core.errors import InputError
from assistant.core.records import derived_id
from assistant.core.tasks import CalendarEvent
from assistant.core.text import printable, storable
from assistant.language.rrules import wall_rule
from assistant.transfer.incoming import Skip, UnreadableFile
from assistant.transfer.sources import SourceFile

NAME = "iCalendar"
_OPENING = "BEGIN:VCALENDAR"
_NO_EVENT = Skip("calendar entry that is no event, such as a task or a journal entry", fault=False)
_OWN = Skip("reminder that Kith itself exported; a memory file carries those", fault=False)


@dataclass(frozen=True)
class Calendar:
    id: str
    """Empty unless the file is a whole, named calendar, from which an event can be missing."""
    events: list[CalendarEvent]
    skipped: list[Skip]


def recognises(source: SourceFile) -> bool:
    with source.text() as text:
        return text.read(200).lstrip().upper().startswith(_OPENING)


def read(source: SourceFile, now: datetime) -> Iterator[Calendar]:
    """A time with no zone is on the clocks of `now`."""
    import icalendar

    with source.text() as text:
        lines = storable(text.read()).strip().split("\n")
    # A space at the end of a line counts only where the line is folded.
    content = "\n".join(line if after[:1] in (" ", "\t") else line.rstrip() for line, after in pairwise([*lines, ""]))
    try:
        calendars = icalendar.Calendar.from_ical(content.encode(), multiple=True)
    except (ValueError, KeyError, AttributeError) as error:
        raise UnreadableFile(source.name, "is not valid iCalendar. Export the calendar again.") from error
    if not calendars:
        raise UnreadableFile(source.name, "is an iCalendar file that is cut short. Export the calendar again.")
    for calendar in calendars:
        yield _calendar(calendar, now)


def _calendar(calendar: Any, now: datetime) -> Calendar:
    method, name = str(calendar.get("method", "PUBLISH")).upper(), str(calendar.get("x-wr-calname", ""))
    id = derived_id("calendar", name) if name and method == "PUBLISH" else ""
    events: dict[str, CalendarEvent] = {}
    replaced: list[tuple[str, datetime]] = []
    skipped = []
    for entry in (one for one in calendar.subcomponents if one.name != "VTIMEZONE"):
        if entry.name != "VEVENT" or str(entry.get("uid", "")).endswith("@kith"):
            skipped.append(_OWN if entry.name == "VEVENT" else _NO_EVENT)
            continue
        try:
            event = replace(_event(entry, now), calendar=id)
            if method == "CANCEL":
                event = replace(event, status="cancelled")
            extra = [_moment(one[0] if isinstance(one, tuple) else one, now) for one in _dates(entry, "rdate")]
            if instance := entry.get("recurrence-id"):
                replaced.append((event.id, was := _moment(instance.dt, now)))
                event = replace(event, id=derived_id(event.id, was.timestamp()))
        except (ValueError, TypeError, AttributeError, OverflowError, InputError) as error:
            cause = str(error) if entry.get("dtstart") else "it has no valid start"
            skipped.append(Skip("event that can't be read", f"“{_text(entry)[:40]}”: {cause}"))
            continue
        events[event.id] = event
        for at in (one for one in extra if one != event.starts_at):
            own = derived_id(event.id, at.timestamp())
            events[own] = replace(
                event, id=own, starts_at=at, ends_at=at + (event.ends_at - event.starts_at), repeat=""
            )
    for series, was in replaced:
        if series in events:
            events[series] = replace(events[series], skipped=(*events[series].skipped, was))
    return Calendar(id, list(events.values()), skipped)


def _event(entry: Any, now: datetime) -> CalendarEvent:
    if broken := [name for name, _ in entry.errors if name in ("RRULE", "EXDATE", "RDATE", "DTEND", "DURATION")]:
        raise ValueError(f"its {broken[0]} is not valid")
    start, rule = _moment(entry.start, now), entry.get("rrule")
    left_out = [
        one if isinstance(one, datetime) else datetime.combine(one, start.timetz()) for one in _dates(entry, "exdate")
    ]
    return CalendarEvent(
        id=derived_id("event", str(entry.get("uid") or (_text(entry), start.isoformat()))),
        text=_text(entry),
        starts_at=start,
        ends_at=max(start, _moment(entry.end, now)),
        all_day=not isinstance(entry.start, datetime),
        zone=getattr(start.tzinfo, "key", None) or f"{start:%z}",
        repeat=wall_rule(rule.to_ical().decode(), start) if rule else "",
        skipped=tuple(_moment(one, now) for one in left_out),
        status="cancelled" if str(entry.get("status", "")).upper() == "CANCELLED" else "confirmed",
        updated_at=now,
    )


def _text(entry: Any) -> str:
    title, place = (" ".join(printable(str(entry.get(name, ""))).split()) for name in ("summary", "location"))
    return (title or "Busy") + f" ({place})" * bool(place)


def _dates(entry: Any, name: str) -> list[Any]:
    lines = entry.get(name, [])
    return [one.dt for line in (lines if isinstance(lines, list) else [lines]) for one in line.dts]


def _moment(when: date, now: datetime) -> datetime:
    moment = when if isinstance(when, datetime) else datetime.combine(when, time())
    return moment.astimezone(_named(moment, now)) if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _named(moment: datetime, now: datetime) -> tzinfo:
    """Outlook defines zones of its own. One that keeps the user's time, summer and winter, is taken for theirs."""
    zone = moment.tzinfo or UTC
    seasons = [datetime(moment.year, month, 15, tzinfo=UTC) for month in (1, 7)]
    alike = all(one.astimezone(zone).utcoffset() == one.astimezone(now.tzinfo).utcoffset() for one in seasons)
    return (now.tzinfo or UTC) if alike and not isinstance(zone, ZoneInfo) else zone
