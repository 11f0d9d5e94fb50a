"""Turning "yesterday" into a date, and a date into "3 weeks ago"."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil import parser
from dateutil.relativedelta import relativedelta

from assistant.language.english import MONTHS, WEEKDAYS, month_name
from assistant.language.numbers import NUMBER, number

_WEEKDAY, _MONTH = (f"(?:{'|'.join(names)})" for names in (WEEKDAYS, MONTHS))
_COUNT = rf"(?:{NUMBER}|(?:a )?couple(?: of)?|(?:a )?few|several|an?)"
_UNIT = "(?:day|weekend|week|month|year)"
_PART = "(?:morning|afternoon|evening|night)"
_RELATIVE = re.compile(
    r"(?i)\b(?P<lead>(?:since|until|till|from|by|for|of|before|after) )?(?:earlier |later |just )?(?:"
    rf"(?P<day>(?:the )?day before yesterday|(?:the )?day after tomorrow|yesterday|tomorrow|today|tonight|last night"
    rf"|this {_PART})(?: {_PART})?"
    rf"|(?:about |around )?(?P<ago>{_COUNT}) (?P<ago_unit>{_UNIT})s? (?:ago|back)"
    rf"|in (?P<ahead>{_COUNT}) (?P<ahead_unit>{_UNIT})s?\b(?! ago)(?:' time)?"
    rf"|(?:on )?(?P<in_week>{_WEEKDAY}) (?:of )?(?P<which_week>last|this|next) week"
    rf"|(?<!the )(?<!my )(?P<shift>last|(?:this )?past|this coming|this|next|(?<=over )the(?= weekend))"
    rf" (?P<unit>{_UNIT}|{_WEEKDAY}|{_MONTH})"
    rf"|(?:on |(?<=until )|(?<=till )|(?<=since ))(?P<weekday>{_WEEKDAY})|in (?P<month>{_MONTH})(?!,? \d)"
    r")\b(?P<owns>'s)?"
)
_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_ABSOLUTE = re.compile(
    rf"(?i),? ?\b(?:(?:on|in|around) )?(?:the (?:week|weekend) of )?(?:\d{{1,2}} )?{_MONTH} \d{{4}}\b,?"
)
_DAY_OF_MONTH = re.compile(
    rf"(?i)\b\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}(?: \d{{4}})?|\b{_MONTH} \d\d?\b(?:, \d{{4}})?"
)
UNIT_DAYS = {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
# A span is told in the largest unit of which it has this many.
_FEWEST = {"year": 2, "month": 2.5, "week": 2, "day": 0}

Tense = Literal["past", "present", "future"]


@dataclass(frozen=True)
class _Span:
    first: date
    last: date
    preposition: str
    name: str


def anchor(statement: str, today: date, tense: Tense) -> str:
    """The statement with dates in place of relative times."""

    def dated(found: re.Match[str]) -> str:
        if not _is_one_time(found, tense):
            return found[0]
        span = _span(found, today, past=tense != "future")
        return f"{found['lead']}{span.name}" if found["lead"] else f"{span.preposition} {span.name}"

    text = _RELATIVE.sub(dated, statement)
    return text[:1].upper() + text[1:]


def last_day(plan: str, today: date) -> date | None:
    """When a plan is over, if it names a time. Without a year, that is the next such day."""
    days = [_span(found, today, past=False).last for found in _RELATIVE.finditer(plan) if _is_one_time(found, "future")]
    for found in _DAY_OF_MONTH.findall(plan):
        with suppress(ValueError, OverflowError):
            named = parser.parse(found, default=datetime.combine(today, datetime.min.time())).date()
            days.append(named + relativedelta(years=named < today and not found[-4:].isdigit()))
    return max((one for one in days if one >= today), default=None)


def day_told_of(text: str, today: date) -> date:
    """When the thing in a message happened: on the day that it names, or else on the day of the message."""
    for found in _RELATIVE.finditer(text):
        if _is_one_time(found, "past") and not found["lead"] and (span := _span(found, today, past=True)).last < today:
            counted = found["ago"] and found["ago_unit"].lower() != "weekend"
            return today - timedelta(_count(found) * UNIT_DAYS[found["ago_unit"].lower()]) if counted else span.last
    return today


def days_asked_about(query: str, today: date) -> tuple[date, date, tuple[int, int]] | None:
    """The first and last of the past days that a query names from today, and the place of the words that do so."""
    for found in _RELATIVE.finditer(query):
        # These two are mostly said of what is still to come.
        coming = found[0].lower().endswith(("tonight", "this weekend"))
        if coming or found["ahead"] or found["month"] or (span := _span(found, today, past=True)).first > today:
            continue
        place = (
            found.end("lead") if found["lead"] else found.start(),
            found.start("owns") if found["owns"] else found.end(),
        )
        if not found["ago"] or (unit := found["ago_unit"].lower()) == "weekend":
            return span.first, span.last, place
        # Nobody who says "three weeks ago" means the day.
        back = _count(found) * UNIT_DAYS[unit]
        slack = round(back / 2) if _is_vague(found["ago"]) else int(UNIT_DAYS[unit] // 2)
        middle = today - timedelta(round(back))
        return middle - timedelta(slack), middle + timedelta(slack), place
    return None


def _is_vague(count: str) -> bool:
    return count.lower().removeprefix("a ").startswith(("couple", "few", "several"))


def duration(days: int, unit: str = "") -> str:
    """Such as "3 weeks": in the unit given, or else in one that suits its length."""
    unit = unit or next(unit for unit, fewest in _FEWEST.items() if days >= fewest * UNIT_DAYS[unit])
    count = round(days / UNIT_DAYS[unit])
    return f"{count} {unit}{'s' * (count != 1)}"


def age(then: date, today: date) -> str:
    days = (today - then).days
    return "today" if days <= 0 else "yesterday" if days == 1 else f"{duration(days)} ago"


def _is_one_time(found: re.Match[str], tense: Tense) -> bool:
    """ "I swim on Monday" and "I ski in March" are habits, and "I ran it in two days" is a duration."""
    if found["owns"] or (found["shift"] or "").lower() == "the":
        return False
    if found["ahead"]:
        return tense == "future"
    return tense != "present" or not (found["weekday"] or found["month"])


def _count(found: re.Match[str]) -> int:
    return number(found["ago"] or found["ahead"])


def undated(text: str) -> str:
    """Without the dates that `anchor` writes. NLI takes two different dates for a contradiction."""
    return " ".join(_ABSOLUTE.sub(" ", text).split()).replace(" .", ".")


def day(when: date) -> str:
    return f"{when.day} {month_name(when)} {when.year}"


def _span(found: re.Match[str], today: date, past: bool) -> _Span:
    if found["day"]:
        return _around(today + timedelta(days=_DAYS.get(found["day"].lower().removeprefix("the "), 0)), "day")
    if found["ago"] or found["ahead"]:
        steps = _count(found) * (-1 if found["ago"] else 1)
        return _shifted(today, (found["ago_unit"] or found["ahead_unit"]).lower(), steps)
    if found["in_week"]:
        monday = _shifted(today, "week", {"last": -1, "this": 0, "next": 1}[found["which_week"].lower()]).first
        return _around(monday + timedelta(WEEKDAYS.index(found["in_week"].lower())), "day")
    shift = (found["shift"] or "").lower()
    shift = "last" if shift in ("past", "this past", "the") else shift
    unit = (found["unit"] or found["weekday"] or found["month"]).lower()
    backwards = shift == "last" or (past and shift not in ("next", "this coming"))
    if unit in WEEKDAYS:
        forward = (WEEKDAYS.index(unit) - today.weekday()) % 7
        return _around(today + timedelta(days=forward - 7 if backwards else forward or 7 * (shift == "next")), "day")
    if unit in MONTHS:
        forward = (MONTHS.index(unit) + 1 - today.month) % 12
        same = forward == 0 and shift not in ("last", "next")
        return _shifted(today, "month", 0 if same else forward - 12 if backwards else forward or 12)
    if unit == "weekend" and shift == "this" and past and today.weekday() < WEEKDAYS.index("saturday"):
        return _shifted(today, unit, -1)
    return _shifted(today, unit, {"last": -1, "next": 1}.get(shift, 0))


def _shifted(today: date, unit: str, steps: int) -> _Span:
    step = {"day": relativedelta(days=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}
    return _around(today + step.get(unit, relativedelta(weeks=1)) * steps, unit)


def _around(when: date, unit: str) -> _Span:
    monday = when - timedelta(days=when.weekday())
    sunday = monday + timedelta(days=6)
    match unit:
        case "week":
            return _Span(monday, sunday, "in", f"the week of {day(monday)}")
        case "weekend":
            saturday = sunday - timedelta(days=1)
            return _Span(saturday, sunday, "on", f"the weekend of {day(saturday)}")
        case "month":
            return _Span(when.replace(day=1), when + relativedelta(day=31), "in", f"{month_name(when)} {when.year}")
        case "year":
            return _Span(date(when.year, 1, 1), date(when.year, 12, 31), "in", str(when.year))
    return _Span(when, when, "on", day(when))
