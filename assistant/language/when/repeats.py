"""Phrases that name a repeat, as iCalendar rules."""

import re
from datetime import datetime, timedelta

from assistant.language.english import WEEKDAYS
from assistant.language.numbers import NUMBER, ORDINAL, number
from assistant.language.when.clocks import PARTS
from assistant.language.when.days import WEEKDAY, weekday_index
from assistant.language.when.parts import TimePhrase, When

_CODES = [name[:2].upper() for name in WEEKDAYS]
_FREQUENCIES = {"min": "MINUTELY", "hou": "HOURLY", "hr": "HOURLY", "day": "DAILY", "dai": "DAILY", "wee": "WEEKLY"}
_FREQUENCIES |= {"for": "WEEKLY", "mon": "MONTHLY", "qua": "MONTHLY", "yea": "YEARLY", "ann": "YEARLY"}
_EVERY = rf"(?:every|each|once an?|once every) ?(?:single )?(?:(?P<count>other|{ORDINAL}|{NUMBER}) )?"
_MORE_DAYS = rf"(?:(?:,? and |,? & |, ?| ?/ ?| ){WEEKDAY}s?\b)*"


def _rule(frequency: str, interval: int = 1, rest: str = "") -> str:
    if interval < 1:
        raise ValueError("nothing repeats every 0")
    return ";".join(filter(None, [f"FREQ={frequency}", f"INTERVAL={interval}" if interval > 1 else "", rest]))


def _interval(match: re.Match[str]) -> int:
    return number(match.groupdict().get("count") or "1")


def _by_unit(match: re.Match[str], _: datetime) -> When:
    unit = match["unit"].lower()
    if part := PARTS.get(unit):
        return When(repeat=_rule("DAILY", _interval(match)), part=part)
    return When(repeat=_rule(_FREQUENCIES[unit[:3]], _interval(match) * {"for": 2, "qua": 3}.get(unit[:3], 1)))


def _by_weekday(match: re.Match[str], _: datetime) -> When:
    said = match[0].lower()
    days = [weekday_index(name) for name in re.findall(rf"\b({WEEKDAY})s?\b", said)]
    if match.groupdict().get("range"):
        days = [(days[0] + ahead) % 7 for ahead in range((days[1] - days[0]) % 7 + 1)]
    elif "except" in said or "but" in said:
        days = [day for day in range(7) if day not in days]
    days = days or ([5, 6] if "weekend" in said else [0, 1, 2, 3, 4])
    return When(repeat=_rule("WEEKLY", _interval(match), "BYDAY=" + ",".join(_CODES[d] for d in sorted(set(days)))))


def _by_month(match: re.Match[str], _: datetime) -> When:
    which = -1 if match["which"].lower() in ("last", "end") else number(match["which"])
    if not -1 <= which <= (5 if match["name"] else 31) or not which:
        raise ValueError("no month has that day")
    if match["name"]:
        return When(repeat=_rule("MONTHLY", rest=f"BYDAY={which}{_CODES[weekday_index(match['name'])]}"))
    return When(repeat=_rule("MONTHLY", rest=f"BYMONTHDAY={which}"))


def _lasting(match: re.Match[str], _: datetime) -> When | None:
    if not re.search(r"\b(?:every|each|daily|nightly|weekly|hourly)", match.string, re.IGNORECASE):
        return None
    days = number(match["count"] or "1") * {"d": 1, "w": 7, "m": 30}[match["unit"][0].lower()]
    return When(lasting=timedelta(days=days))


_IN_MONTH = rf"(?:the )?(?P<which>{ORDINAL}|last|end)(?: (?P<name>{WEEKDAY})| day)?"

PHRASES = (
    TimePhrase(
        rf"{_EVERY}(?P<unit>min(?:ute)?|hour|hr|day|week|fortnight|month|quarter|year|{'|'.join(PARTS)})s?", _by_unit
    ),
    TimePhrase(r"(?P<unit>hour|dai|night|week|fortnight|month|quarter|year|annual)ly", _by_unit),
    TimePhrase(r"every half(?: an)? hour", lambda *_: When(repeat=_rule("MINUTELY", 30))),
    TimePhrase(rf"(?:{_EVERY}(?:weeks? on )?|weekly on ){WEEKDAY}s?\b{_MORE_DAYS}", _by_weekday),
    TimePhrase(rf"{WEEKDAY}(?<=day)s\b{_MORE_DAYS}", _by_weekday),
    TimePhrase(rf"(?:every )?{WEEKDAY}(?P<range> to | through | thru | ?- ?){WEEKDAY}", _by_weekday),
    TimePhrase(rf"every ?day (?:except|but)(?: on)? {WEEKDAY}s?{_MORE_DAYS}", _by_weekday),
    TimePhrase(r"(?:every|each) (?:week ?day|work(?:ing)? ?day|weekend)|weekdays|workdays|weekends", _by_weekday),
    TimePhrase(rf"{_IN_MONTH} of (?:every|each) month", _by_month),
    TimePhrase(rf"(?:every|each) {_IN_MONTH} of the month", _by_month),
    TimePhrase(rf"(?:(?:every|each) month|monthly|once a month),? on {_IN_MONTH}", _by_month),
    TimePhrase(rf"for (?:the next |(?={NUMBER}|a ))(?:(?P<count>{NUMBER}|a) )?(?P<unit>day|week|month)s?", _lasting),
)
