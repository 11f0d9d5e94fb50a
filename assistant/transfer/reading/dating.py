"""The day that a document says it is from."""

import re
from contextlib import suppress
from datetime import datetime, time

from assistant.language.english import MONTHS
from assistant.transfer.incoming import Unreadable
from assistant.transfer.times import read_time

_YEAR, _MONTH = r"(?:19|20)\d\d", f"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)})"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR_FIRST = re.compile(rf"(?<!\d)({_YEAR})([-. ]?)(\d\d)\2(\d\d)(?:\d{{4}}|\d{{6}})?(?!\d)")
_YEAR_LAST = re.compile(rf"(?i)\b(?:{_DAY}[- ]{_MONTH}|{_MONTH}[- ]{_DAY},?|\d\d?[-.]\d\d?)[-. ]{_YEAR}\b")
_FOLDERS = re.compile(rf"\b({_YEAR})[/-](\d\d)/(\d\d)\.\w+$")


def written_date(value: object) -> datetime | None:
    """Raises `Unreadable`. A bare day is taken at noon, which is that day in the neighbouring time zones too."""
    at = read_time(value)
    if at is None or at.tzinfo:
        return at
    return (at.replace(hour=12) if at.time() == time.min else at).astimezone()


def date_in_name(path: str) -> datetime | None:
    """From `2025-03-31 standup.md`, `31 March 2025.md` or `2025/03/31.md`. `01-02-2025.md` is not guessed at."""
    name = path.rpartition("/")[2].replace("_", " ")
    days = [f"{year}-{month}-{day}" for year, _, month, day in _YEAR_FIRST.findall(name)]
    for day in (*days, *_YEAR_LAST.findall(name), *map("-".join, _FOLDERS.findall(path))):
        with suppress(Unreadable):
            return written_date(day)
    return None
