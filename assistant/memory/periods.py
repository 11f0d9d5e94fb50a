"""The time that a query is about: "last week", "in March", "since 2021"."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.language.english import MONTHS, WEEKDAYS

_DAY = 86400.0
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_COUNTS = dict(enumerate(["a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1))
_NUMBERS = {word: n for n, word in _COUNTS.items()} | {"one": 1, "twelve": 12, "couple": 2, "few": 3, "several": 4}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|apr|aug|sept?|oct|nov|dec)\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DATE = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_COUNT = rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)})(?: of)?"
_UNIT = r"(?P<unit>day|week|month|year)s?"
# People speak of a thing in the days after it, and seldom mean a date to the day.
_DAYS_AFTER, _DAYS_BEFORE = 7, 1


@dataclass(frozen=True)
class Period:
    start: float
    end: float
    """POSIX times."""
    phrase: str = ""
    """The words that named it."""

    @property
    def surroundings(self) -> tuple[float, float]:
        return self.start - _DAYS_BEFORE * _DAY, self.end + _DAYS_AFTER * _DAY

    def nearness(self, moment: datetime) -> float:
        """1 for something said within the period, and from a half down for something said outside it."""
        time = moment.timestamp()
        if self.start <= time < self.end:
            return 1.0
        days = (time - self.end) / _DAYS_AFTER if time >= self.end else (self.start - time) / _DAYS_BEFORE
        return math.exp(-days / _DAY) / 2


Parts = dict[str, str | None]
Range = tuple[datetime, datetime]


def _span(count: int, unit: str | None) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]


def _count(parts: Parts) -> int:
    word = parts.get("count") or "a"
    return _NUMBERS.get(word) or int(word)


def _calendar(parts: Parts, today: datetime) -> Range:
    """A day, month, season or year. Without a year, the latest one that has begun."""
    name, year = parts.get("month") or "", parts.get("year")
    named = [number for number, month in enumerate(MONTHS, 1) if name and month.startswith(name)]
    month = _SEASONS.get(name) or (named[0] if named else int(name or 1))
    start = today.replace(year=int(year or today.year), month=month, day=int(parts.get("day") or 1))
    length = _span(1, "day") if parts.get("day") else _span(3 if name in _SEASONS else 1 if name else 12, "month")
    if not year and (start > today or (parts.get("which") == "last" and start + length > today)):
        start -= _span(1, "year")
    return start, start + length


def _ago(parts: Parts, today: datetime) -> Range:
    middle = today - _span(_count(parts), parts["unit"])
    slack = timedelta(days={"day": 0, "week": 3, "month": 15, "year": 180}[parts["unit"] or ""])
    if parts["count"] in ("couple", "few", "several"):
        slack = (today - middle) / 2
    return middle - slack, middle + slack + timedelta(days=1)


def _lately(parts: Parts, today: datetime) -> Range:
    return today - _span(_count(parts), parts["unit"]), today + timedelta(days=1)


def _this_or_last(parts: Parts, today: datetime) -> Range:
    unit = parts["unit"]
    monday = today - timedelta(days=today.weekday())
    start = monday if unit == "week" else today.replace(day=1, month=today.month if unit == "month" else 1)
    if parts["which"] == "last":
        start -= _span(1, unit)
    return start, start + _span(1, unit)


def _weekday(parts: Parts, today: datetime) -> Range:
    name = parts["weekday"]
    last = WEEKDAYS.index(name) if name in WEEKDAYS else WEEKDAYS.index("sunday")
    end = today - timedelta(days=(today.weekday() - last - 1) % 7)
    return end - timedelta(days=2 if name == "weekend" else 1), end


def _day(parts: Parts, today: datetime) -> Range:
    start = today - timedelta(days=2 if parts["two"] else 1 if parts["one"] else 0)
    return start, start + timedelta(days=1)


_RULES: list[tuple[str, Callable[[Parts, datetime], Range]]] = [
    (rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)", _calendar),
    (rf"{_DATE} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DATE}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"(?P<month>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}", _calendar),
    (rf"{_COUNT} {_UNIT} (?:ago|back)\b", _ago),
    (
        rf"(?:the last|(?:the )?past|last(?= {_COUNT.replace('?P<count>', '?:')} )) (?:{_COUNT} )?{_UNIT}\b(?! of)",
        _lately,
    ),
    (r"(?P<which>this|last) (?P<unit>week|month|year)\b", _this_or_last),
    (rf"(?:last|past|on|over the|(?<=since )) ?(?P<weekday>weekend|{'|'.join(WEEKDAYS)})\b", _weekday),
    (r"(?P<two>the day before yesterday)|(?P<one>yesterday|last night)|earlier today|this morning|today", _day),
    (rf"(?P<which>last|this) (?P<month>{'|'.join([*_SEASONS, *MONTHS])})\b", _calendar),
    (rf"(?:in|during|of|early|late|mid|(?<=since )|(?<=before )|(?<=after ))[ -]?{_MONTH}", _calendar),
    (rf"(?:in|during|of|(?<=since )|(?<=before )|(?<=after )) ?{_YEAR}", _calendar),
]
_PATTERNS = [(re.compile(rf"\b(?:{pattern})"), rule) for pattern, rule in _RULES]
_RELATION = re.compile(r"\b(?:(?P<unit>day|week|weekend|month|\w+day) )?(?P<side>before|until|after|since) (?:the )?$")
_EVENT = re.compile(r"\b(?P<side>before|until|after|since) (?P<event>(?:I|we) [^,.?!]+)", re.IGNORECASE)
# Far enough either way to mean "for ever", and still a number that a filter can hold.
_EVER = 1e11


def period_of(query: str, now: datetime) -> Period | None:
    """The most exact period that the query names, counted in `now`'s time zone."""
    text, today = query.lower(), now.replace(hour=0, minute=0, second=0, microsecond=0)
    for pattern, rule in _PATTERNS:
        if found := pattern.search(text):
            try:
                start, end = (moment.timestamp() for moment in rule(found.groupdict(), today))
            except (ValueError, OverflowError):
                continue  # The 31st of June is no date, but the rest of the query may hold one.
            if relation := _RELATION.search(text[: found.start()]):
                reach = _EVER if not relation["unit"] else _DAY * {"day": 1, "month": 31}.get(relation["unit"], 7)
                if relation["side"] in ("before", "until"):
                    start, end = start - reach, end if relation["unit"] or relation["side"] == "until" else start
                else:
                    start, end = start if relation["side"] == "since" else end, end + reach
            return Period(start, end, found[0].strip())
    return None


def period_around_event(query: str, date: Callable[[str], datetime | None]) -> Period | None:
    """For "before I moved": the time up to, or from, the moment at which `date` says that the event was told."""
    found = _EVENT.search(query)
    if not (found and (moment := date(found["event"]))):
        return None
    time = moment.timestamp()
    before = found["side"].lower() in ("before", "until")
    return Period(-_EVER, time, found[0]) if before else Period(time, _EVER, found[0])
