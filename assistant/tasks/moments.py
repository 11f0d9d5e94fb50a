"""From what was said about when to the values of slots, and from those to a moment."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta

from assistant.language.rrules import step_within_a_day, without_interval
from assistant.language.when.parts import When
from assistant.tasks.zones import on_the_clock, zone_named

# With nothing else to go by, "at 6" is in the evening and "at 7" in the morning.
_FIRST_MORNING_HOUR = 7
# At night, an hour before this one belongs to the next day.
_DAWN = 5
_MORNING = re.compile(r"\b(?:wake|get up|breakfast|alarm)\b", re.IGNORECASE)
_EVENING = re.compile(r"\b(?:dinner|supper|bed|sleep)\b", re.IGNORECASE)


def slot_values(when: When, now: datetime, known: Mapping[str, str], about: str = "") -> dict[str, str]:
    """`date`, `time`, `repeat`, `until`, `days` and `zone`, as far as `when` gives them.

    `known` holds the values so far, so that "make it 7" stays in the evening.
    """
    values = {"repeat": when.repeat, "until": when.until and when.until.isoformat(), "zone": when.zone}
    values["days"] = str(when.lasting.days) if when.lasting else None
    day = when.day
    if when.after is not None:
        moment = (now.astimezone(UTC) + when.after).astimezone(now.tzinfo)
        # The offset is kept only where it is needed: in the hour that the clocks show twice.
        clock = moment.isoformat(timespec="seconds")[11:] if moment.fold else f"{moment:%H:%M:%S}"
        return {"date": moment.date().isoformat(), "time": clock} | ({"repeat": when.repeat} if when.repeat else {})
    if (minutes := _minutes(when, now, known, about)) is not None:
        late = minutes >= 24 * 60 or (minutes < _DAWN * 60 and (when.part or 0) >= 20)
        day = day + timedelta(days=1) if day and late else day
        if when.before:
            shifted = datetime.combine(day or now.date(), time()) + timedelta(minutes=minutes % 1440) - when.before
            day, minutes = day and shifted.date(), shifted.hour * 60 + shifted.minute
        values["time"] = f"{minutes // 60 % 24:02}:{minutes % 60:02}"
    elif day and when.before:
        day -= when.before
    values["date"] = day.isoformat() if day else None
    return {slot: value for slot, value in values.items() if value}


def _minutes(when: When, now: datetime, known: Mapping[str, str], about: str) -> int | None:
    earlier = time.fromisoformat(known["time"]) if known.get("time") else None
    if when.clock is None:
        if when.part is None:
            return None
        # "In the evening", said after "at 7" was taken for the morning.
        if earlier and not when.day and abs((flipped := (earlier.hour + 12) % 24) - when.part) <= 3:
            return flipped * 60 + earlier.minute
        # "This evening", said when the usual hour has passed.
        passed = when.day == now.date() and 0 <= now.hour - when.part < 3
        return (now.hour + 1 if passed else when.part) * 60
    hour, minute = when.clock
    if when.exact:
        return hour * 60 + minute
    morning, evening = hour % 12 * 60 + minute, (hour % 12 + 12) * 60 + minute
    if when.part is not None:
        if when.part >= 20 and hour % 12 < _DAWN:
            return morning
        return min(morning, evening, key=lambda option: abs(option - when.part * 60))  # type: ignore[operator]
    if earlier:
        return min(evening, morning, key=lambda option: abs(option - earlier.hour * 60 - earlier.minute))
    if _EVENING.search(about):
        return evening
    if _MORNING.search(about):
        return morning if hour != 12 else evening
    day = when.day.isoformat() if when.day else known.get("date", now.date().isoformat())
    still_today = day == now.date().isoformat() and not when.repeat and morning <= now.hour * 60 + now.minute < evening
    return evening if still_today or hour % 12 < _FIRST_MORNING_HOUR else morning


def next_repeat(repeat: str, start: datetime, after: datetime) -> datetime | None:
    """The first time after `after` that a rule gives, counted on the clocks of `start`'s zone."""
    return next(repeats_after(repeat, start, after), None)


def repeats_after(repeat: str, start: datetime, after: datetime) -> Iterator[datetime]:
    from dateutil.rrule import rrulestr

    rule = rrulestr(repeat, dtstart=start.replace(tzinfo=None))
    for wall in rule.xafter(after.astimezone(start.tzinfo).replace(tzinfo=None), inc=True):
        # Times in one zone compare by their clocks, which show the same hour twice in autumn.
        if (moment := on_the_clock(wall, start.tzinfo)).timestamp() > after.timestamp():
            yield moment


def schedule(values: Mapping[str, str], now: datetime) -> tuple[datetime, str]:
    """The first moment and the rule that the slots give. Without a date, it is the next time that the clock allows."""
    from dateutil.rrule import rrulestr

    now = now.astimezone(zone_named(values["zone"])) if values.get("zone") else now
    day = date.fromisoformat(values["date"]) if values.get("date") else now.date()
    wall, repeat = datetime.combine(day, time.fromisoformat(values["time"])), values.get("repeat", "")
    if not repeat:
        first = wall.astimezone(now.tzinfo) if wall.tzinfo else on_the_clock(wall, now.tzinfo)
        if not values.get("date") and first.timestamp() <= now.timestamp():
            first = on_the_clock(wall + timedelta(days=1), now.tzinfo)
        return first, ""
    # "Every other Tuesday" starts on the next Tuesday, not on the next that an interval from today allows.
    opening = repeat if step_within_a_day(repeat) else without_interval(repeat)
    start = wall.replace(tzinfo=now.tzinfo)
    first = next_repeat(opening, start, now) or start
    if values.get("until") or values.get("days"):
        end = date.fromisoformat(values["until"]) if values.get("until") else first + timedelta(int(values["days"]) - 1)
        last = datetime.combine(end, time.max)
        times = rrulestr(f"{repeat};UNTIL={last:%Y%m%dT%H%M%S}", dtstart=first.replace(tzinfo=None))
        repeat += f";COUNT={max(1, sum(1 for _ in times))}"
    return first, repeat
