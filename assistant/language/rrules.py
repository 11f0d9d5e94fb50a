"""iCalendar repeat rules: checking one that comes from outside, and fitting one to another day."""

from datetime import UTC, date, datetime, time, timedelta

from dateutil.rrule import rrulestr

from assistant.core.errors import InputError
from assistant.language.english import WEEKDAYS


def wall_rule(rule: str, start: datetime) -> str:
    """The rule with its end on the clocks of `start`'s zone, where Kith counts repeats."""
    try:
        parts = rule_parts(rule.strip().upper().removeprefix("RRULE:"))
        if until := parts.get("UNTIL"):
            end = datetime.fromisoformat(until)
            end = end.astimezone(start.tzinfo) if end.tzinfo and end.year < datetime.now(UTC).year + 1000 else end
            parts["UNTIL"] = f"{end if 'T' in until else datetime.combine(end, time.max):%Y%m%dT%H%M%S}"
        if parts.get("FREQ") in (None, "SECONDLY") or int(parts.get("INTERVAL", 1)) < 1:
            raise ValueError("it needs a FREQ of MINUTELY or slower, and an INTERVAL of 1 or more")
        rrulestr(_joined(parts), dtstart=start.replace(tzinfo=None))
    except (ValueError, OverflowError) as error:
        raise InputError(f"'{rule}' is not a repeat rule such as FREQ=WEEKLY;BYDAY=MO: {error}.") from error
    return _joined(parts)


def on_day(rule: str, day: date) -> str:
    """A weekly rule on that day's weekday, or a monthly one on its date."""
    parts = rule_parts(rule)
    if parts["FREQ"] == "WEEKLY" and "BYDAY" in parts:
        parts["BYDAY"] = WEEKDAYS[day.weekday()][:2].upper()
    elif parts["FREQ"] == "MONTHLY":
        parts = {name: value for name, value in parts.items() if name != "BYDAY"} | {"BYMONTHDAY": str(day.day)}
    return _joined(parts)


def remaining(rule: str, start: datetime, due: datetime) -> str:
    """For a series that starts afresh at `due`: its count leaves out the repeats that are past."""
    if "COUNT" not in (parts := rule_parts(rule)):
        return rule
    times = rrulestr(rule, dtstart=start.replace(tzinfo=None))
    left = sum(wall >= due.astimezone(start.tzinfo).replace(tzinfo=None) for wall in times)
    return _joined(parts | {"COUNT": str(max(1, left))})


def _joined(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def rule_parts(rule: str) -> dict[str, str]:
    return {name: value for name, _, value in (part.partition("=") for part in rule.split(";") if part)}


def step_within_a_day(rule: str) -> timedelta | None:
    """The time between the repeats of a rule that goes by minutes or hours."""
    parts = rule_parts(rule)
    minutes = {"MINUTELY": 1, "HOURLY": 60}.get(parts.get("FREQ", ""))
    return timedelta(minutes=minutes * int(parts.get("INTERVAL", 1))) if minutes else None


def without_interval(rule: str) -> str:
    return ";".join(f"{name}={value}" for name, value in rule_parts(rule).items() if name != "INTERVAL")
