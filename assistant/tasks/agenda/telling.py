"""The agenda in words."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby

from assistant.core.agenda import AgendaEntry, clock_of
from assistant.core.text import listed
from assistant.language.when.ranges import DayRange
from assistant.language.when.spoken import spoken_day, spoken_repeat
from assistant.memory.home import Home
from assistant.tasks.agenda.gathering import agenda
from assistant.tasks.zones import local_time

_COMING_DAYS, _YEAR = 15, 366
_MOST_LINES, _MOST_TODOS, _MOST_OCCASIONS = 25, 10, 5


def in_words(entry: AgendaEntry) -> str:
    note = "missed" if entry.missed else spoken_repeat(entry.repeat or "") * (entry.kind == "reminder")
    return f"{clock_of(entry)} {entry.text}".strip() + f" ({note})" * bool(note)


def tell_agenda(home: Home, period: DayRange | None) -> tuple[str, list[AgendaEntry]]:
    """With the entries that it names. A repeat is told once, and to-dos only for a period that starts today."""
    today = local_time(home).date()
    asked = period or DayRange(today, _COMING_DAYS)
    entries = agenda(home, asked.first, asked.days)
    dated = _once_each([entry for entry in entries if entry.day])
    todos = [entry for entry in entries if not entry.day and asked.first <= today]
    parts = [by_day(dated, today)]
    if not dated:
        days = spoken_day(asked.first, today)
        if asked.days > 1:
            days = f"from {days.removeprefix('on ')} to {spoken_day(asked.last, today).removeprefix('on ')}"
        parts = [f"Nothing is on your agenda {days}, so you're free as far as I know."]
        if period is None and (dated := [e for e in agenda(home, today + timedelta(asked.days), _YEAR) if e.day][:1]):
            parts.append(f"After that:\n\n{by_day(dated, today)}")
    if todos:
        more = [f"{len(todos) - _MOST_TODOS} more"] * (len(todos) > _MOST_TODOS)
        parts.append(f"Still to do: {listed([*(f'“{todo.text}”' for todo in todos[:_MOST_TODOS]), *more])}.")
    return "\n\n".join(parts), [*dated[:_MOST_LINES], *todos[:_MOST_TODOS]]


def tell_occasions(home: Home, period: DayRange | None) -> tuple[str, list[AgendaEntry]]:
    today = local_time(home).date()
    asked = period or DayRange(today, _YEAR)
    found = _once_each([entry for entry in agenda(home, asked.first, asked.days) if entry.kind == "occasion"])
    found = found if period else found[:_MOST_OCCASIONS]
    return by_day(found, today) or f"I know of no birthday or anniversary{' then' * bool(period)}.", found


def _once_each(entries: Sequence[AgendaEntry]) -> list[AgendaEntry]:
    first: dict[object, AgendaEntry] = {}
    for entry in entries:
        first.setdefault(entry if entry.kind == "event" else (entry.id, entry.text), entry)
    return list(first.values())


def by_day(entries: Sequence[AgendaEntry], today: date) -> str:
    parts = []
    for day, own in groupby(entries[:_MOST_LINES], key=lambda entry: entry.day or today):
        heading = spoken_day(day, today).removeprefix("on ")
        parts.append("\n".join([f"{heading[0].upper()}{heading[1:]}:", *(f"- {in_words(entry)}" for entry in own)]))
    if len(entries) > _MOST_LINES:
        parts.append(f"And {len(entries) - _MOST_LINES:,} more, which `kith agenda` shows.")
    return "\n\n".join(parts)
