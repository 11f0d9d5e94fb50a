"""What a phrase can say about when."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from datetime import date, datetime, timedelta
from functools import cached_property


@dataclass(frozen=True)
class When:
    day: date | None = None
    clock: tuple[int, int] | None = None
    """The hour and minute as said. Unless `exact`, it may be morning or afternoon."""
    exact: bool = False
    part: int | None = None
    """The usual hour of a named part of the day, such as 18 for "evening"."""
    after: timedelta | None = None
    """Time that must really pass, whatever the clocks do."""
    before: timedelta | None = None
    """How long ahead of the time named."""
    repeat: str | None = None
    """An iCalendar RRULE."""
    until: date | None = None
    lasting: timedelta | None = None
    """How long the repeats go on, from the first."""
    zone: str | None = None
    impossible: str | None = None
    """A phrase that names no real date or time, such as "30 February"."""

    def filled_from(self, other: "When") -> "When":
        gaps = {f.name: getattr(other, f.name) for f in fields(self) if getattr(self, f.name) is None}
        return replace(self, **gaps, exact=self.exact if self.clock else other.exact)


@dataclass(frozen=True)
class TimePhrase:
    """A way of saying when. `read` raises `ValueError` if the words name something impossible."""

    source: str
    read: Callable[[re.Match[str], datetime], When | None]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w/:$£€#-])(?<!\d\.)(?:{self.source})(?![\w/%]|[:.-]\d)", re.IGNORECASE)
