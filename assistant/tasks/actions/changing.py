"""Carrying out a command. Every sentence here is written from the records, after they are stored."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.core.records import new_id
from assistant.core.tasks import ListItem, Reminder
from assistant.core.text import listed
from assistant.language.person import second_person
from assistant.language.when.parts import When
from assistant.language.when.spoken import spoken_moment, spoken_reminder
from assistant.memory.home import Home
from assistant.tasks.actions.command import Command, Outcome, Question, Target
from assistant.tasks.actions.rescheduling import Unusable, rescheduled, scheduled, skipped, snoozed
from assistant.tasks.actions.showing import list_of, reminders_of, show
from assistant.tasks.actions.targets import records
from assistant.tasks.lists import items_in
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time

_MOST_OFFERED = 8


def perform(home: Home, command: Command) -> Outcome | Question:
    if command.action == "read":
        return show(home, command)
    with home.store.database.locked():
        try:
            return _Change(home, command).make()
        except Unusable as fault:
            asked = "When should I remind you" + f" about “{command.text}”" * (command.action == "set") + "?"
            if command.action == "set" and command.name:
                return Question(replace(command, name=""), "time", f"When is {second_person(command.name)}?")
            return Question(replace(command, when=fault.kept, by=None), "time", f"{fault} {asked}".strip())


def undo(home: Home, changes: Sequence[tuple[Target, Target]]) -> Outcome:
    """Put records back, unless they have changed again since."""
    now, restored = local_time(home), dict[str, Target]()
    with home.store.database.locked():
        for before, after in reversed(changes):
            if (restored.get(after.id) or home.store.get(type(after), after.id)) == after:
                restored[after.id] = before
        back = [replace(one, updated_at=now) for one in reversed(restored.values())]
        home.store.write(back)
    lines = [_as_it_stands(one, now) for one in back]
    if stale := [after.text for _, after in changes if after.id not in restored]:
        lines.append(f"{_quoted(stale)} has changed since, so I've left it.")
    return Outcome(text=" ".join(["Undone."] * bool(back) + lines), about=tuple(one.id for one in back))


class _Change:
    def __init__(self, home: Home, command: Command) -> None:
        self._home, self._command, self._now = home, command, local_time(home)

    def make(self) -> Outcome | Question:
        command, targets = self._command, records(self._home, self._command.targets)
        if command.action == "set":
            return self._set()
        if command.action == "add":
            return self._add(targets)
        if not targets and (among := records(self._home, command.among)[:_MOST_OFFERED]):
            names = [_placed([one]) if isinstance(one, ListItem) else spoken_reminder(one, self._now) for one in among]
            return Question(command, "which", f"Which one: {listed(names, 'or')}?")
        missing = f"I can't find {_quoted(command.unfound)}. " if command.unfound else ""
        if not targets:
            about_lists = command.label in ("remove", "clear", "tick", "finish", "except")
            there = list_of(self._home, command.name) if about_lists else reminders_of(self._home)
            return replace(there, text=f"{missing}Nothing was changed. {there.text}")
        changed = [self._changed(one) for one in targets]
        said = [self._told(old, new) for old, new in zip(targets, changed, strict=True) if isinstance(new, Reminder)]
        items = [one for one in changed if isinstance(one, ListItem)]
        if items and command.action == "reword":
            said.append(f"Changed “{targets[0].text}” to {_placed(items, 'on')}.")
        elif items:
            said.append(f"{'Ticked off' if command.action == 'tick' else 'Removed'} {_placed(items, 'from')}.")
        return self._stored(" ".join([*said, missing]).strip(), list(zip(targets, changed, strict=True)))

    def _set(self) -> Outcome | Question:
        command = self._command
        if not command.text:
            return Question(command, "text", "What should I remind you about?")
        made = scheduled(command, self._now)
        for other in Planner(self._home).reminders():
            if (other.text.lower(), other.due_at, other.repeat) == (made.text.lower(), made.due_at, made.repeat):
                return Outcome(text=f"That is already set: {spoken_reminder(other, self._now)}.", about=(other.id,))
        return self._stored(
            f"Reminder set: {spoken_reminder(made, self._now)}.", [(replace(made, status="cancelled"), made)]
        )

    def _add(self, misplaced: list[Target]) -> Outcome | Question:
        name, now = self._command.name, self._now
        if items := [one for one in misplaced if isinstance(one, ListItem)]:
            moved = [(item, replace(item, list_name=name, updated_at=now)) for item in items]
            return self._stored(f"Moved {_placed([new for _, new in moved], 'to')}.", moved)
        if not (texts := items_in(self._command.text, name)):
            return Question(self._command, "text", f"What should I add to your {name} list?")
        there, new, known = {item.text.lower() for item in Planner(self._home).items(name)}, [], []
        for place, text in enumerate(texts):
            # A microsecond apart, so that they stay in the order in which they were said.
            at, sources = now + timedelta(microseconds=place), self._command.sources
            if text.lower() in there:
                known.append(text)
            else:
                new.append(
                    ListItem(id=new_id(), list_name=name, text=text, sources=sources, added_at=at, updated_at=now)
                )
                there.add(text.lower())
        said = [f"Added {_placed(new, 'to')}."] * bool(new)
        said += [f"Your {name} list already has {_quoted(known)}."] * bool(known)
        made = self._stored(" ".join(said), [(replace(item, status="removed"), item) for item in new])
        return replace(made, list_name=name)

    def _changed(self, old: Target) -> Target:
        command, now = self._command, self._now
        if command.action == "reword":
            part = re.search(re.escape(command.name), old.text, re.IGNORECASE) if command.name else None
            text = old.text[: part.start()] + command.text + old.text[part.end() :] if part else command.text
            old = replace(old, text=text, sources=(*old.sources, *command.sources), updated_at=now)
            return rescheduled(old, command, now) if isinstance(old, Reminder) and command.when != When() else old
        if isinstance(old, ListItem):
            return replace(old, status="done" if command.action == "tick" else "removed", updated_at=now)
        if change := {"move": rescheduled, "snooze": snoozed, "skip": skipped}.get(command.action):
            return change(old, command, now)
        return replace(old, status="cancelled", updated_at=now)

    def _told(self, old: Target, new: Reminder) -> str:
        if new.status == "cancelled":
            return f"Cancelled the reminder “{new.text}”."
        if self._command.action == "skip":
            assert isinstance(old, Reminder)
            once = spoken_moment(new.skipped[-1] if new.due_at == old.due_at else old.due_at, self._now)
            return f"Skipped “{new.text}” {once}. The next is {spoken_moment(new.due_at, self._now)}."
        verb = {"move": "Moved", "snooze": "Snoozed"}.get(self._command.action, "Changed")
        return f"{verb}: {spoken_reminder(new, self._now)}."

    def _stored(self, text: str, changes: Sequence[tuple[Target, Target]]) -> Outcome:
        self._home.store.write([new for _, new in changes])
        name = next((new.list_name for _, new in changes if isinstance(new, ListItem)), "")
        return Outcome(text=text, about=tuple(new.id for _, new in changes), list_name=name, changes=tuple(changes))


def _as_it_stands(record: Target, now: datetime) -> str:
    if isinstance(record, ListItem):
        return f"“{record.text}” is {'back on' if record.status == 'open' else 'off'} your {record.list_name} list."
    if record.status == "waiting":
        return f"The reminder is {spoken_reminder(record, now)}."
    return f"There is no reminder “{record.text}” now."


def _quoted(texts: Sequence[str]) -> str:
    return listed([f"“{text}”" for text in texts])


def _placed(items: Sequence[ListItem], link: str = "on") -> str:
    names = list(dict.fromkeys(item.list_name for item in items))
    return f"{_quoted([item.text for item in items])} {link} your {listed(names)} list{'s' * (len(names) > 1)}"
