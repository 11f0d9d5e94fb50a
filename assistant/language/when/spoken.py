"""Moments and repeats in words, for the user to check."""

from datetime import date, datetime

from assistant.core.tasks import Reminder
from assistant.core.text import listed
from assistant.language.english import WEEKDAYS, month_name, weekday_name
from assistant.language.rrules import rule_parts

_DAYS = {name[:2].upper(): name.capitalize() for name in WEEKDAYS}
_UNITS = {"MINUTELY": "minute", "HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month"}
_UNITS |= {"YEARLY": "year"}


def spoken_day(day: date, today: date) -> str:
    named = f"{weekday_name(day)} {day.day} {month_name(day)}" + (f" {day.year}" if day.year != today.year else "")
    near = {0: "today", 1: "tomorrow"}.get((day - today).days)
    return f"{near} ({named})" if near else f"on {named}"


def spoken_moment(moment: datetime, now: datetime) -> str:
    """On the clocks of `now`'s zone."""
    here = moment.astimezone(now.tzinfo)
    return f"{spoken_day(here.date(), now.date())} at {here:%H:%M}"


def spoken_repeat(rule: str) -> str:
    """An iCalendar rule as "every other Monday". Nothing for no rule."""
    parts = rule_parts(rule)
    if (unit := _UNITS.get(parts.get("FREQ", ""))) is None:
        return rule
    interval = int(parts.get("INTERVAL", 1))
    said = {1: f"every {unit}", 2: f"every other {unit}"}.get(interval, f"every {interval} {unit}s")
    days = [(day[:-2].lstrip("+"), day[-2:]) for day in parts.get("BYDAY", "").split(",") if day[-2:] in _DAYS]
    if days and unit == "week":
        names = "weekday" if parts["BYDAY"] == "MO,TU,WE,TH,FR" else listed([_DAYS[day] for _, day in days])
        said = said.replace("week", names) if interval <= 2 else f"{said} on {names}"
    elif days:
        said += f" on the {_nth(days[0][0] or '1')} {_DAYS[days[0][1]]}"
    elif "BYMONTHDAY" in parts:
        said += f" on the {_nth(parts['BYMONTHDAY'])} day"
    return f"{said}, {parts['COUNT']} times" if "COUNT" in parts else said


def _nth(digits: str) -> str:
    suffix = "th" if digits in ("11", "12", "13") else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
    return "last" if digits == "-1" else digits + suffix


def spoken_reminder(reminder: Reminder, now: datetime) -> str:
    said = spoken_moment(reminder.due_at, now)
    if reminder.due_at.utcoffset() != reminder.due_at.astimezone(now.tzinfo).utcoffset():
        said += f" your time ({reminder.due_at:%H:%M} in {reminder.zone})"
    return f"“{reminder.text}” " + (f"{spoken_repeat(reminder.repeat)}, next {said}" if reminder.repeat else said)
