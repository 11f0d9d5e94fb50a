"""Which reminders a request to move, snooze or cancel is about."""

import re
from datetime import datetime, timedelta

from assistant.core.tasks import Reminder
from assistant.dialogue.tasks.reminders.timing import USUAL_TIME, timing
from assistant.dialogue.tasks.reminders.words import ABOUT_REMINDERS
from assistant.dialogue.tasks.service import Frame
from assistant.dialogue.wording import holds, is_all, stems
from assistant.tasks.planner import Planner
from assistant.tasks.when.finding import combined, mentions, without
from assistant.tasks.when.moments import slot_values
from assistant.tasks.when.parts import When

_SNOOZE = timedelta(minutes=10)
EVERY = "*"
"""Opens the `which` slot when all of its ids are meant, and not one of them."""


def choice(text: str, frame: Frame, agenda: Planner, now: datetime) -> dict[str, str]:
    """Which reminders a request to move or cancel is about, and where they move to."""
    waiting, values = agenda.reminders(), {}
    if holds(r"\bsnooze\b", text):
        return _snoozed(text, agenda, now)
    found = mentions(text, now)
    target = [m for m in found if not m.describing][-1:] if frame.intent == "Move" and frame.stage == "new" else []
    named, wanted = combined(m for m in found if m not in target), stems(without(text, found)) - ABOUT_REMINDERS
    if frame.intent == "Cancel" and not wanted - {"every", "both"} and holds(r"\b(?:all|every|both|reminders)\b", text):
        ids = [r.id for r in waiting if named.day in (None, r.due_at.astimezone(now.tzinfo).date())]
        return {"which": " ".join([EVERY, *ids])}
    if place := is_all(r"(?:the )?(?:(?P<first>first|1st|1)|(?P<second>second|2nd|2)|last)(?: one)?", text):
        waiting = [r for r in waiting if f"“{r.text}”" in frame.prompt]
        chosen = waiting[:1] if place["first"] else waiting[1:2] if place["second"] else waiting[-1:]
    else:
        scores = [len(wanted & stems(r.text)) + _due_then(r, named, now) for r in waiting]
        chosen = [r for r, score in zip(waiting, scores, strict=True) if score == max(scores) > 0]
    if not chosen and frame.stage == "new" and not (wanted - {"last"} or named != When()):
        latest = holds(r"\b(?:that|this|last)\b", text) or len(waiting) == 1
        chosen = sorted(waiting, key=lambda reminder: reminder.updated_at)[-1:] if latest else []
    elif not chosen and frame.stage == "new":
        return {"which": "none", "time": USUAL_TIME}
    if target:
        known = _values_of(chosen[0], now) if len(chosen) == 1 else {}
        values = known | timing(target[0].when, now, known, text)
    return values | ({"which": " ".join(reminder.id for reminder in chosen)} if chosen else {})


def _snoozed(text: str, agenda: Planner, now: datetime) -> dict[str, str]:
    """Only a reminder that has fired for good is moved: moving one that repeats would shift its whole series."""
    fired = [r for r in agenda.reminders(past=True) if r.status == "fired"]
    when = combined(mentions(re.sub(r"\b(?:for|by) ", "in ", text).replace("until ", "on "), now))
    which = max(fired, key=lambda reminder: reminder.updated_at).id if fired else "none"
    return {"which": which} | (timing(when, now, {}, "") or slot_values(When(after=_SNOOZE), now, {}))


def _values_of(reminder: Reminder, now: datetime) -> dict[str, str]:
    due = reminder.due_at.astimezone(now.tzinfo)
    return {"time": f"{due:%H:%M}"} | ({"repeat": reminder.repeat} if reminder.repeat else {"date": f"{due:%F}"})


def _due_then(reminder: Reminder, when: When, now: datetime) -> int:
    due = reminder.due_at.astimezone(now.tzinfo)
    clock = when.clock is not None and (when.clock[0] % 12, when.clock[1]) == (due.hour % 12, due.minute)
    return (when.day == due.date()) + clock
