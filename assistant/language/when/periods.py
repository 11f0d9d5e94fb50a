"""The time that a query is about: "last week", "in March", "since 2021"."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from assistant.language.dates import days_asked_about
from assistant.language.english import MONTHS
from assistant.language.numbers import NUMBER, number

_DAY = 86400.0
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|apr|aug|sept?|oct|nov|dec)\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DATE = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_COUNT = rf"(?:a )?(?P<count>{NUMBER}|couple|few|several)(?: of)?"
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
        at = moment.timestamp()
        if self.start <= at < self.end:
            return 1.0
        days = (at - self.end) / _DAYS_AFTER if at >= self.end else (self.start - at) / _DAYS_BEFORE
        return math.exp(-days / _DAY) / 2


Parts = dict[str, str | None]
Range = tuple[datetime, datetime]
Rule = tuple[str, Callable[[Parts, datetime], Range]]


def _span(count: int, unit: str | None) -> relativedelta:
    return relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]


def _calendar(parts: Parts, today: datetime) -> Range:
    """A day, month, season or year. Without a year, the latest one that has begun."""
    name, year = parts.get("month") or "", parts.get("year")
    named = [n for n, month in enumerate(MONTHS, 1) if name and month.startswith(name)]
    month = _SEASONS.get(name) or (named[0] if named else int(name or 1))
    start = today.replace(year=int(year or today.year), month=month, day=int(parts.get("day") or 1))
    length = _span(1, "day") if parts.get("day") else _span(3 if name in _SEASONS else 1 if name else 12, "month")
    if not year and (start > today or (parts.get("which") == "last" and start + length > today)):
        start -= _span(1, "year")
    return start, start + length


def _lately(parts: Parts, today: datetime) -> Range:
    return today - _span(number(parts["count"] or "a"), parts["unit"]), today + timedelta(days=1)


_RULES: list[Rule] = [
    (rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)", _calendar),
    (rf"{_DATE} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DATE}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"(?P<month>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}", _calendar),
    (
        rf"(?:the last|(?:the )?past|last(?= {_COUNT.replace('?P<count>', '?:')} )) (?:{_COUNT} )?{_UNIT}\b(?! of)",
        _lately,
    ),
]
# These give way to a time that is counted from today, which is the more exact.
_LOOSE_RULES: list[Rule] = [
    (rf"(?P<which>last|this) (?P<month>{'|'.join([*_SEASONS, *MONTHS])})\b", _calendar),
    (rf"(?:in|during|of|early|late|mid|(?<=since )|(?<=before )|(?<=after ))[ -]?{_MONTH}", _calendar),
    (rf"(?:in|during|of|(?<=since )|(?<=before )|(?<=after )) ?{_YEAR}", _calendar),
]
_RELATION = re.compile(r"\b(?:(?P<unit>day|week|weekend|month|\w+day) )?(?P<side>before|until|after|since) (?:the )?$")
_EVENT = re.compile(r"\b(?P<side>before|until|after|since) (?P<event>(?:I|we) [^,.?!]+)", re.IGNORECASE)
# Far enough either way to mean "for ever", and still a number that a filter can hold.
_EVER = 1e11


def period_of(query: str, now: datetime) -> Period | None:
    """The most exact period that the query names, counted in `now`'s time zone."""
    text, today = query.lower(), now.replace(hour=0, minute=0, second=0, microsecond=0)
    for (first, after), (start_at, end_at) in _ranges(text, today):
        try:
            start, end = first.timestamp(), after.timestamp()
        except (ValueError, OverflowError):
            continue
        if relation := _RELATION.search(text[:start_at]):
            reach = _EVER if not relation["unit"] else _DAY * {"day": 1, "month": 31}.get(relation["unit"], 7)
            if relation["side"] in ("before", "until"):
                start, end = start - reach, end if relation["unit"] or relation["side"] == "until" else start
            else:
                start, end = start if relation["side"] == "since" else end, end + reach
        return Period(start, end, text[start_at:end_at].strip())
    return None


def _ranges(text: str, today: datetime) -> Iterator[tuple[Range, tuple[int, int]]]:
    """The most exact first, each with the place of its words."""
    yield from _by_rule(_RULES, text, today)
    with suppress(ValueError, OverflowError):
        if asked := days_asked_about(text, today.date()):
            first, last, place = asked
            start, end = (datetime.combine(day, time.min, today.tzinfo) for day in (first, last + timedelta(1)))
            yield (start, end), place
    yield from _by_rule(_LOOSE_RULES, text, today)


def _by_rule(rules: Sequence[Rule], text: str, today: datetime) -> Iterator[tuple[Range, tuple[int, int]]]:
    for pattern, rule in rules:
        if found := re.search(rf"\b(?:{pattern})", text):
            # The 31st of June is no date, but the rest of the query may hold one.
            with suppress(ValueError, OverflowError):
                yield rule(found.groupdict(), today), found.span()


def period_around_event(query: str, date: Callable[[str], datetime | None]) -> Period | None:
    """For "before I moved": the time up to, or from, the moment at which `date` says that the event was told."""
    found = _EVENT.search(query)
    if not (found and (moment := date(found["event"]))):
        return None
    at = moment.timestamp()
    before = found["side"].lower() in ("before", "until")
    return Period(-_EVER, at, found[0]) if before else Period(at, _EVER, found[0])
