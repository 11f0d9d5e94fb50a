"""The reminders service."""

from dataclasses import replace
from datetime import date, datetime

from assistant.core.records import new_id
from assistant.core.tasks import Reminder
from assistant.core.text import listed
from assistant.dialogue.tasks.reminders.answers import read_answer
from assistant.dialogue.tasks.reminders.choosing import EVERY, choice
from assistant.dialogue.tasks.reminders.timing import timing
from assistant.dialogue.tasks.reminders.words import asks_for_reminder, intent_of, split_request
from assistant.dialogue.tasks.schema import Intent, Schema, Slot
from assistant.dialogue.tasks.service import Frame, Question, Reading, Result, Service
from assistant.dialogue.wording import LEAD, holds, is_all
from assistant.memory.home import Home
from assistant.tasks.planner import Planner
from assistant.tasks.when.finding import combined, mentions
from assistant.tasks.when.moments import schedule
from assistant.tasks.when.parts import When
from assistant.tasks.when.spoken import spoken_moment, spoken_repeat
from assistant.tasks.zones import local_time, zone_name

_TIMING = dict.fromkeys(("date", "repeat", "until", "days", "zone"), "dontcare")

SCHEMA = Schema(
    service_name="reminders",
    description="Set, list, move or cancel a reminder",
    slots=tuple(Slot(name=name) for name in ("text", "time", "which", *_TIMING)),
    intents=(
        Intent(name="Add", is_transactional=True, required_slots=("text", "time"), optional_slots=_TIMING),
        Intent(name="Move", is_transactional=True, required_slots=("which", "time"), optional_slots=_TIMING),
        Intent(name="Cancel", is_transactional=True, required_slots=("which",)),
        Intent(name="List", optional_slots={"date": "dontcare"}),
    ),
)


class Reminders(Service):
    name, schema = "reminders", SCHEMA
    examples = (
        "Remind me to call the dentist tomorrow at 9",
        "Give me a shout at six so I take the bins out",
        "I'll forget the laundry unless you tell me in an hour",
        "At 4pm, tell me it's time to leave",
        "Keep me from forgetting my tablets every evening",
        "Flag the rent to me on the first",
        "What reminders have I got coming up?",
        "Get rid of the gym reminder",
    )

    def __init__(self, home: Home) -> None:
        self._home = home
        self._planner = Planner(home)

    def requested(self, text: str) -> str | None:
        return intent_of(text, self._home.now())

    def suspected(self, text: str) -> str | None:
        if holds(r"\b(?:my|the|that|any) (?:\w+ )?reminders?\b", text):
            return "Cancel" if holds(r"\b(?:cancel|delet|remov|rid|off|no longer|any ?more)", text) else "List"
        if not holds(r"\b(?:remind(?:er|ed)?|forget(?:ting)?|nudge|ping|alert|flag|shout|(?:tell|let) me)\b", text):
            return None
        found = [mention.when for mention in mentions(text, self._home.now()) if not mention.describing]
        return "Add" if any(when.clock or when.after or when.day or when.repeat for when in found) else None

    def read(self, text: str, frame: Frame) -> Reading:
        now = local_time(self._home)
        if frame.stage == "done":
            return self._afterthought(text, frame, now)
        if frame.intent == "List":
            day = combined(mentions(text, now)).day
            return Reading(values={"date": day.isoformat()} if day else {})
        if frame.intent != "Add" and (frame.stage == "new" or frame.slot == "which"):
            return Reading(values=choice(text, frame, self._planner, now))
        if frame.intent == "Cancel":
            return Reading()
        if frame.stage == "new" or asks_for_reminder(text, now):
            subject, when = split_request(text, now)
            if subject and when != When() and "text" in frame.values:
                return Reading(values=dict.fromkeys(frame.values, "") | timing(when, now, {}, text) | _text(subject))
        else:
            subject, when = read_answer(text, frame, now)
        if when.impossible:
            cleared = {"time": "", "date": frame.values.get("date", "") if ":" in when.impossible else ""}
            return Reading(values=cleared | _text(subject), answer=f"“{when.impossible}” isn't a real date or time.")
        return Reading(values=timing(when, now, frame.values, f"{text} {subject}") | _text(subject))

    def ask(self, slot: str, frame: Frame) -> Question:
        if slot == "which":
            names = [f"“{reminder.text}”" for reminder in self._planner.reminders()]
            return Question(slot, f"Which reminder: {listed(names, 'or')}?")
        return Question(slot, "What should I remind you about?" if slot == "text" else "When should I remind you?")

    def missing(self, frame: Frame) -> list[str]:
        if frame.intent in ("Move", "Cancel") and not (frame.values.get("which") or self._planner.reminders()):
            return []
        return super().missing(frame)

    def settle(self, frame: Frame) -> dict[str, str] | Question | Result:
        if frame.intent in ("Move", "Cancel"):
            if not (chosen := self._chosen(frame)):
                return Result("I have no such reminder. " + self._listing(""))
            if len(chosen) > 1 and not frame.values["which"].startswith(EVERY):
                return Question("which", f"Which one: {listed([self._spoken(r) for r in chosen], 'or')}?")
        if frame.intent in ("Add", "Move"):
            now = local_time(self._home)
            first, rule = schedule(frame.values, now)
            if first.timestamp() <= now.timestamp():
                return Question(
                    "time", f"That time, {spoken_moment(first, now)}, has passed. When should I remind you?"
                )
            if not rule:
                return {"date": first.date().isoformat()} | frame.values
        return frame.values

    def propose(self, frame: Frame) -> str:
        if frame.intent == "Cancel":
            return f"Shall I cancel {listed([self._spoken(reminder) for reminder in self._chosen(frame)])}?"
        verb = "set this reminder:" if frame.intent == "Add" else "change the reminder to"
        return f"Shall I {verb} {self._spoken(self._drafted(frame))}?"

    def call(self, frame: Frame) -> Result:
        store = self._home.store
        if frame.intent == "List":
            return Result(self._listing(frame.values.get("date", "")))
        if frame.intent == "Cancel":
            old, now = self._chosen(frame), self._home.now()
            store.write([replace(r, status="cancelled", updated_at=now) for r in old], unchanged=old)
            return Result(f"Cancelled: {listed([f'“{reminder.text}”' for reminder in old])}.")
        reminder = self._drafted(frame)
        store.write([reminder])
        return Result(f"Done. Reminder set: {self._spoken(reminder)}.", {"id": reminder.id})

    def _drafted(self, frame: Frame) -> Reminder:
        now, old = local_time(self._home), self._chosen(frame)[0] if frame.intent == "Move" else None
        first, rule = schedule(frame.values, now)
        return Reminder(
            id=old.id if old else new_id(),
            text=old.text if old else frame.values["text"],
            due_at=first,
            starts_at=first,
            zone=zone_name(first),
            repeat=rule,
            sources=tuple(dict.fromkeys((*(old.sources if old else ()), *frame.sources))),
            updated_at=now,
        )

    def _chosen(self, frame: Frame) -> list[Reminder]:
        found = self._home.store.get_many(Reminder, frame.values.get("which", "").split()).values()
        return [reminder for reminder in found if reminder.status != "cancelled"]

    def _afterthought(self, text: str, frame: Frame, now: datetime) -> Reading:
        """Just after a reminder is set, "make it 7" moves it and "cancel that" cancels it."""
        if not (id := frame.row.get("id")):
            return Reading()
        if is_all(rf"{LEAD}(?:no\W+)?(?:cancel|delete|undo|remove|scrap) (?:it|that)(?: one)?", text):
            return Reading(intent="Cancel", values={"which": id})
        if holds(r"\b(?:make|move|change|push) (?:it|that)\b|\binstead\b|\bi meant\b", text):
            moved = timing(read_answer(text, frame, now)[1], now, frame.values, text)
            return Reading(intent="Move", values=moved | {"which": id}) if moved else Reading()
        return Reading()

    def _spoken(self, reminder: Reminder) -> str:
        now = local_time(self._home)
        said = spoken_moment(reminder.due_at, now)
        if reminder.due_at.utcoffset() != reminder.due_at.astimezone(now.tzinfo).utcoffset():
            said += f" your time ({reminder.due_at:%H:%M} in {reminder.zone})"
        return f"“{reminder.text}” " + (f"{spoken_repeat(reminder.repeat)}, next {said}" if reminder.repeat else said)

    def _listing(self, day: str) -> str:
        zone = local_time(self._home).tzinfo
        waiting = self._planner.reminders()
        shown = [r for r in waiting if not day or r.due_at.astimezone(zone).date() == date.fromisoformat(day)]
        if not waiting:
            return "You have no reminders."
        heading = "Your reminders:" if shown else "None is next due that day. Your reminders:"
        return "\n".join([heading, *(f"- {self._spoken(reminder)}" for reminder in shown or waiting)])


def _text(subject: str) -> dict[str, str]:
    return {"text": subject} if subject else {}
