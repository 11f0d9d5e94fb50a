"""The days that a question about the agenda asks about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.core.agenda import MOST_DAYS
from assistant.language.english import MONTHS
from assistant.language.numbers import NUMBER, number
from assistant.language.when.finding import mentions

_UNITS = {"day": 1, "week": 7, "fortnight": 14, "month": 31, "year": 366}
_COUNTED = (
    rf"\b(?:the (?:next|coming)|next(?= {NUMBER}| few| couple)) "
    rf"(?:({NUMBER}|few|couple(?: of)?) )?({'|'.join(_UNITS)})(s?)"
)


@dataclass(frozen=True)
class DayRange:
    first: date
    days: int

    @property
    def last(self) -> date:
        return self.first + timedelta(self.days - 1)


def period_in(text: str, now: datetime) -> DayRange | None:
    """ "This week" is the next seven days, since on a Saturday nobody means only the weekend by it."""
    text, today = text.lower(), now.date()
    if counted := re.search(_COUNTED, text):
        return DayRange(
            today, min(MOST_DAYS, 1 + number(counted[1] or ("few" if counted[3] else "1")) * _UNITS[counted[2]])
        )
    found = [m for m in mentions(text, now) if m.when.day]
    if days := sorted(m.when.day for m in found if m.when.day):
        said = text[found[-1].start : found[-1].end]
        if re.search(r"(?:^|for |on |over )next (?:week|month)$|weekend", said):
            end = relativedelta(day=31) if "month" in said else relativedelta(weekday=6)
            days.append(days[-1] + end)
        return DayRange(days[0], min(MOST_DAYS, (days[-1] - days[0]).days + 1))
    if until := next((m.when.until for m in mentions(text, now) if m.when.until and m.when.until >= today), None):
        return DayRange(today, min(MOST_DAYS, (until - today).days + 1))
    if named := re.search(rf"\b(?:in|for|during) ({'|'.join(MONTHS)})\b", text):
        first = today + relativedelta(months=(MONTHS.index(named[1]) + 1 - today.month) % 12, day=1)
        return DayRange(first, (first + relativedelta(day=31)).day)
    if unit := re.search(r"\b(?:this|the|my) (day|week|month|year)\b", text):
        return DayRange(today, _UNITS[unit[1]] + (unit[1] == "week"))
    return None
