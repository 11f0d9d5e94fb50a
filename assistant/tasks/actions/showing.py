"""Answering a question about reminders, lists or the agenda from the store."""

from collections.abc import Sequence

from assistant.core.agenda import AgendaEntry
from assistant.core.tasks import Reminder
from assistant.language.terms import keywords
from assistant.language.when.ranges import period_in
from assistant.language.when.spoken import spoken_reminder
from assistant.memory.home import Home
from assistant.tasks.actions.command import Command, Outcome
from assistant.tasks.actions.targets import described
from assistant.tasks.agenda.gathering import agenda
from assistant.tasks.agenda.telling import by_day, tell_agenda, tell_occasions
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time

_YEAR = 366


def show(home: Home, command: Command) -> Outcome:
    if command.label == "lists":
        return list_of(home, command.name)
    if command.label == "when":
        found = coming(home, command.text)
        return Outcome(text=by_day(found, local_time(home).date()), about=tuple(entry.id for entry in found))
    period, waiting = period_in(command.said, local_time(home)), Planner(home).reminders()
    if command.label != "reminders":
        text, entries = (tell_agenda if command.label == "agenda" else tell_occasions)(home, period)
        return Outcome(text=text, about=tuple(dict.fromkeys(entry.id for entry in entries)))
    if keywords(command.text):
        ids = {one.id for one in described(home.models, command.text, waiting, outright=True)}
    elif period:
        ids = {entry.id for entry in agenda(home, period.first, period.days)}
    else:
        return reminders_of(home)
    chosen = [one for one in waiting if one.id in ids]
    return _listing(home, "Your reminders:" if chosen else "None fits that. Your reminders:", chosen or waiting)


def coming(home: Home, words: str) -> list[AgendaEntry]:
    """The next time of each thing on the agenda that has all the words, or failing that, of which they say more."""
    if not (wanted := set(keywords(words))):
        return []
    own = {entry: set(keywords(entry.text)) for entry in agenda(home, days=_YEAR) if entry.day}
    found = [entry for entry in own if wanted <= own[entry]]
    found = found or [entry for entry in own if own[entry] and own[entry] < wanted and len(wanted - own[entry]) == 1]
    return sorted({entry.id: entry for entry in reversed(found)}.values(), key=lambda entry: entry.order)


def reminders_of(home: Home) -> Outcome:
    return _listing(home, "Your reminders:", Planner(home).reminders())


def list_of(home: Home, name: str) -> Outcome:
    """With no name, every list."""
    items = Planner(home).items(name or None)
    names = list(dict.fromkeys(item.list_name for item in items))
    parts = ["\n".join([f"Your {one} list:", *(f"- {i.text}" for i in items if i.list_name == one)]) for one in names]
    return Outcome(
        text="\n\n".join(parts) or (f"Your {name} list is empty." if name else "Your lists are empty."),
        about=tuple(item.id for item in items),
        list_name=names[0] if len(names) == 1 else name,
    )


def _listing(home: Home, heading: str, reminders: Sequence[Reminder]) -> Outcome:
    now = local_time(home)
    lines = [heading, *(f"- {spoken_reminder(reminder, now)}" for reminder in reminders)]
    return Outcome(
        text="\n".join(lines) if reminders else "You have no reminders.", about=tuple(r.id for r in reminders)
    )
