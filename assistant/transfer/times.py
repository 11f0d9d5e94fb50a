"""Reading a time, however it was spelled."""

import re
import warnings
from datetime import UTC, datetime

from assistant.core.text import shorten
from assistant.transfer.incoming import Unreadable

# As seconds this is the year 5138; as milliseconds, 1973.
_TOO_BIG_FOR_SECONDS = 1e11
# As seconds this is 1973. A smaller number is more likely a year, a counter or a spreadsheet's day number.
_TOO_SMALL_FOR_SECONDS = 1e8
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
# Python reads "GMT+2" as POSIX does, two hours west. People and JavaScript mean east.
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC)\s?(?=[+-]\d)|\s*\([A-Za-z ]+\)$")
# Only names that mean one offset the world over: IST, CST and BST do not.
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "JST": 9,
}
_MEND = "write it as 2025-03-31T14:00:00+01:00"


class AmbiguousDate(Unreadable):
    """The day and the month could be either way round."""


def day_comes_first(value: object) -> bool | None:
    """What a date such as 31/03/2025 shows about the file that it is in."""
    if isinstance(value, str) and (found := _DAY_AND_MONTH.search(value)):
        first, second = int(found[1]), int(found[3])
        if (first > 12) != (second > 12):
            return first > 12
    return None


def read_time(value: object, day_first: bool | None = None) -> datetime | None:
    """None if no time is given. The result has no UTC offset if the value had none."""
    if value is None or value == 0 or (isinstance(value, str) and not value.strip()):
        return None
    text = str(value).strip()
    try:
        found = _parse(text, day_first)
        # Fails for a year that the store, or this system's clock, can't order.
        found.astimezone(UTC).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise Unreadable("unreadable time", f"“{shorten(text, 40)}”; {_MEND}") from error
    return found


def _parse(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d+(\.\d+)?([eE]\+?\d+)?", text) and not re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        seconds = float(text)
        if not _TOO_SMALL_FOR_SECONDS <= seconds < _TOO_BIG_FOR_SECONDS * 1e9:
            raise ValueError(text)
        while seconds >= _TOO_BIG_FOR_SECONDS:
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    if not text.isdigit():
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    return _parse_loosely(text, day_first)


def _parse_loosely(text: str, day_first: bool | None) -> datetime:
    from dateutil import parser

    numeric = _DAY_AND_MONTH.search(text)
    if numeric and day_first is None and day_comes_first(text) is None and int(numeric[1]) != int(numeric[3]):
        raise AmbiguousDate("ambiguous date", f"in “{shorten(text, 40)}” the day or the month may come first; {_MEND}")
    text = re.sub(r"\((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*\)", "", _NAMED_OFFSET.sub(" ", text))
    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        try:
            # Whatever differs between two defaults was missing from the text.
            one, other = (
                parser.parse(text, default=default, dayfirst=bool(numeric and day_first), tzinfos=zones)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
            )
        except parser.UnknownTimezoneWarning as unknown:
            raise ValueError(text) from unknown
    if one != other:
        raise ValueError(text)
    return datetime.fromisoformat(one.isoformat())
