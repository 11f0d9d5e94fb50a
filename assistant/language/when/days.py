"""Phrases that name a day."""

import calendar
import re
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.language.english import MONTHS, WEEKDAYS
from assistant.language.numbers import NUMBER, ORDINAL, number
from assistant.language.when.parts import TimePhrase, When

WEEKDAY = r"(?:(?:mon|tues|wednes|wedens|wendes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
TOMORROW = r"(?:tomm?orr?ow|tomoz|tomo|tmrw?|tmw|2moro|2morrow)"
_WEEKDAYS = [name[:3] for name in WEEKDAYS]
_MONTHS = [name[:3] for name in MONTHS]
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "new years eve": (12, 31), "new years": (1, 1)}
_HOLIDAYS |= {"halloween": (10, 31), "valentines": (2, 14), "boxing": (12, 26)}
_DAY = rf"(?P<day>{ORDINAL}|\d\d?(?!\d|:\d|\s?[ap]\.?m\b))"
_YEAR = r"(?:,?\s(?P<year>(?:19|20)\d\d)|\s(?P<following>next year))?"
_NAMED = rf"(?:{WEEKDAY},?\s)?"
_LEAP_CYCLE = 8


def weekday_index(name: str) -> int:
    return _WEEKDAYS.index("wed" if name.lower().startswith("we") else name[:3].lower())


def _coming(now: datetime, month: int, day: int, year: int | None = None) -> date:
    if year:
        return date(year, month, day)
    years = range(now.year, now.year + _LEAP_CYCLE + 1)
    dates = [date(y, month, day) for y in years if day <= calendar.monthrange(y, month)[1]]
    if not dates:
        raise ValueError("no month has that day")
    return next(found for found in dates if found >= now.date())


def _weekday(match: re.Match[str], now: datetime) -> When | None:
    said, wanted, today = match[0].lower(), weekday_index(match["name"]), now.date()
    # "Sat", "sun" and "wed" are also words: they are days only beside other signs of one.
    beside = re.match(r"\s(?:at|@|\d|morning|afternoon|evening|night)|\W*$", match.string[match.end() :], re.I)
    if said in ("sat", "sun", "wed") and not (beside or match.string[: match.start()].lower().endswith("on ")):
        return None
    monday = today - timedelta(days=today.weekday())
    if "after next" in said:
        return When(day=monday + timedelta(days=14 + wanted))
    if "next" in said:
        return When(day=monday + timedelta(days=7 + wanted))
    ahead = (wanted - today.weekday()) % 7
    return When(day=today + timedelta(days=ahead or (0 if "this" in said else 7)))


def _calendar(match: re.Match[str], now: datetime) -> When:
    year = int(match["year"]) if match["year"] else now.year + 1 if match["following"] else None
    return When(day=_coming(now, _MONTHS.index(match["month"][:3].lower()) + 1, number(match["day"]), year))


def _numeric(match: re.Match[str], now: datetime) -> When | None:
    if not match["year"] and re.match(r"\s(?:of\b|an?\b|cup|t[bs]|pint|pound|mile|inch)", match.string[match.end() :]):
        return None
    day, month = int(match["a"]), int(match["b"])
    if day <= 12 and (month > 12 or str(now.tzinfo).startswith(("America/", "US/"))):
        day, month = month, day
    return When(day=_coming(now, month, day, 2000 + int(match["year"]) % 100 if match["year"] else None))


def _day_of_month(match: re.Match[str], now: datetime) -> When | None:
    # "The 3rd floor" and "the first draft" are not days.
    follows = re.match(
        r"\s+(?!(?:at|to|and|for|in|about|that|so|please|pls|i|remind|around|by|if|instead|till|until|with|can"
        r"|could|of (?:every|each|the))\b)[a-z]",
        match.string[match.end() :],
        re.IGNORECASE,
    )
    if follows and not match["which"]:
        return None
    day, first = number(match["day"]), now.date().replace(day=1)
    if match["which"] and match["which"].lower() != "the":
        return When(day=(first + relativedelta(months=match["which"].lower() == "next")).replace(day=day))
    months = (first + relativedelta(months=ahead) for ahead in range(3))
    dates = [m.replace(day=day) for m in months if day <= calendar.monthrange(m.year, m.month)[1]]
    if not dates:
        raise ValueError("no month has that day")
    return When(day=next(found for found in dates if found >= now.date()))


def _span_ahead(match: re.Match[str], now: datetime) -> When:
    count, unit, start = number(match["count"]), match["unit"].lower(), now.date()
    if base := match.groupdict().get("base"):
        if base[:2].lower() in (name[:2] for name in WEEKDAYS):
            start += timedelta(days=(weekday_index(base) - start.weekday()) % 7)
        elif base.lower() not in ("today", "now"):
            start += timedelta(days=1)
    step = {"d": relativedelta(days=1), "w": relativedelta(weeks=1), "f": relativedelta(weeks=2)}
    step |= {"m": relativedelta(months=1), "y": relativedelta(years=1)}
    return When(day=start + step[unit[0]] * count)


def _period(match: re.Match[str], now: datetime) -> When:
    said, today = match[0].lower(), now.date()
    monday = today - timedelta(days=today.weekday()) + timedelta(weeks="next" in said)
    if "weekend" in said:
        return When(day=max(today, monday + timedelta(days=5)))
    if "week" in said:
        return When(day=max(today, monday + timedelta(days=4)) if "end" in said else monday)
    month = today + relativedelta(months="next" in said)
    return When(day=month + relativedelta(day=31 if "end" in said or "last" in said else 1))


def _holiday(match: re.Match[str], now: datetime) -> When:
    name = match[0].lower().removesuffix(" day").replace("'", "").replace("’", "").replace("xmas", "christmas")
    return When(day=_coming(now, *_HOLIDAYS[name]))


_COUNTED = rf"(?P<count>{NUMBER}|a couple(?: of)?|a few|an?)\s?(?P<unit>day|week|wk|fortnight|month|year)s?['’]?"

PHRASES = (
    TimePhrase(r"(?:later )?today|2day", lambda _, now: When(day=now.date())),
    TimePhrase(TOMORROW, lambda _, now: When(day=now.date() + timedelta(days=1))),
    TimePhrase(r"yesterday", lambda _, now: When(day=now.date() - timedelta(days=1))),
    TimePhrase(rf"(?:the )?day after {TOMORROW}", lambda _, now: When(day=now.date() + timedelta(days=2))),
    TimePhrase(
        rf"(?:(?:this coming|this|coming|next week(?:,? on)?|next)\s)?(?P<name>{WEEKDAY})"
        r"(?:,?\s(?:of )?(?:next|this) week| after next)?",
        _weekday,
    ),
    TimePhrase(rf"{_NAMED}(?P<month>{MONTH})\.?\s(?:the )?{_DAY}{_YEAR}", _calendar),
    TimePhrase(rf"{_NAMED}(?:the )?{_DAY}\s?(?:of )?(?P<month>{MONTH}){_YEAR}", _calendar),
    TimePhrase(r"(?P<iso>\d{4}-\d\d-\d\d)", lambda match, _: When(day=date.fromisoformat(match["iso"]))),
    TimePhrase(rf"{_NAMED}(?P<a>\d\d?)(?:/|\.(?=\d\d?\.\d))(?P<b>\d\d?)(?:[/.](?P<year>(?:20)?\d\d))?", _numeric),
    TimePhrase(
        rf"{_NAMED}(?:the |(?=\d))(?P<day>{ORDINAL})(?: (?:of )?(?P<which>this|next|the(?! month,? every)) month)?",
        _day_of_month,
    ),
    TimePhrase(rf"(?:in|after) (?:about |exactly )?{_COUNTED}(?: time| from now)?", _span_ahead),
    TimePhrase(rf"{_COUNTED} (?:from |on |(?=today|{TOMORROW}))(?P<base>now|today|{TOMORROW}|{WEEKDAY})", _span_ahead),
    TimePhrase(
        r"(?:this|next|the) weekend|next (?:week|month)"
        r"|(?:the )?(?:end|last day) of (?:the |this |next )?(?:week|month)|(?:the )?start of next (?:week|month)",
        _period,
    ),
    TimePhrase(
        r"(?<=on )(?:(?:christmas|xmas|new year['’]?s)(?: eve| day)?|halloween|(?:valentine['’]?s|boxing) day)",
        _holiday,
    ),
)
