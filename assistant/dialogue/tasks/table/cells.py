"""A spreadsheet rewrites the flags, counts, dates and times that it saves. A search compares them in one form."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal

from assistant.core.errors import InputError
from assistant.dialogue.tasks.schema import Slot

Kind = Literal["flag", "count", "date", "time", "text"]

_TRUTH = dict.fromkeys(("true", "yes", "y", "1"), "True") | dict.fromkeys(("false", "no", "n", "0"), "False")
_WHOLE = re.compile(r"(\d+)[.,]00?")
_MIDNIGHT = re.compile(r"[ T]0?0:00(?::00)?$")
_DAYS = (
    "%Y %m %d",
    *(f"{day} {year}" for day in ("%d %m", "%m %d", "%d %b", "%b %d", "%d %B", "%B %d") for year in ("%Y", "%y")),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M%p", "%I:%M:%S%p", "%I%p")


def plain_forms(slot: Slot, kind: Kind, column: Iterable[str]) -> dict[str, str]:
    """What each cell of a column stands for, where that can be told. The rest stay as they are."""
    cells = [cell for cell in dict.fromkeys(column) if kind == "flag" or cell not in slot.possible_values]
    match kind:
        case "flag":
            return {cell: _TRUTH.get(cell.lower(), cell) for cell in cells}
        case "count":
            return {cell: whole[1] for cell in cells if (whole := _WHOLE.fullmatch(cell))}
        case "time":
            return {cell: f"{at:%H:%M}" for cell in cells for at in _readings(cell.replace(" ", ""), _CLOCKS).values()}
        case "date":
            return _days(slot, cells)
    return {}


def _days(slot: Slot, cells: Sequence[str]) -> dict[str, str]:
    """`01/02/2026` is read as the column's other dates show."""
    read = {cell: _readings(re.sub(r"[-/., ]+", " ", _MIDNIGHT.sub("", cell)), _DAYS) for cell in cells}
    proven = {form for readings in read.values() if len(readings) == 1 for form in readings}
    days = dict[str, str]()
    for cell, readings in read.items():
        meant = {readings[form] for form in proven.intersection(readings) or readings}
        if len(meant) > 1:
            raise InputError(
                f"In the table's column {slot.name}, the day or the month may come first in “{cell}”. "
                "Write its dates as 2026-03-31."
            )
        if meant:
            days[cell] = str(meant.pop().date())
    return days


def _readings(text: str, forms: Sequence[str]) -> dict[str, datetime]:
    found = {}
    for form in forms:
        with suppress(ValueError):
            found[form] = datetime.strptime(text, form)  # noqa: DTZ007
    return found
