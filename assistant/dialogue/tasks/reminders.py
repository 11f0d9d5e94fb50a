"""The reminders service."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from assistant.core.records import new_id
from assistant.core.tasks import Reminder
from assistant.dialogue.tasks.agenda import Agenda
from assistant.dialogue.tasks.reminder_words import asks_for_reminder, split_request, subject_of
from assistant.dialogue.tasks.schema import Intent, Schema, Slot
from assistant.dialogue.tasks.service import Frame, Question, Reading, Result, Service
from assistant.dialogue.tasks.when.finding import combined, mentions, without
from assistant.dialogue.tasks.when.moments import schedule, slot_values
from assistant.dialogue.tasks.when.parts import When
from assistant.dialogue.tasks.when.spoken import spoken_moment, spoken_repeat
from assistant.dialogue.tasks.zones import local_time, zone_name
from assistant.dialogue.wording import LEAD, holds, is_all, is_question, listed, opens, says_no, says_yes, stems
from assistant.memory.home import Home

# Proposed when only a day is named. The confirmation shows it, so it costs one question fewer than asking.
_USUAL_TIME = "09:00"
_SNOOZE = timedelta(minutes=10)
_EVERY = "*"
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

_ONE = r"(?:[\w':]+ ){0,5}?(?:reminders?|alarms?|nudges?)\b"
_REQUESTS = {
    "Cancel": rf"(?:cancel|delete|remove|drop|clear|scrap|kill|stop|ditch|turn off|switch off|get rid of|forget) {_ONE}"
    r"|(?:stop|quit) (?:reminding|nudging|nagging) me|(?:don'?t|no need to|you don'?t "
    r"(?:need|have) to) remind me (?:to|about)"
    rf"|i (?:don'?t|no longer) (?:need|want) (?:the|that|my) {_ONE}",
    "Move": rf"(?:move|change|reschedule|push|postpone|shift|delay|bump|snooze) {_ONE}|snooze\b(?! (?:button|is))",
    "List": r"(?:(?:show|list|see|view|check|read|display|tell|give|pull up|bring up|go through)(?: me| out)?|what"
    r"(?:'?s| are| is)"
    r"|(?:can|could|let) (?:i|me) see|when(?:'s| is))(?: all(?: of)?)?(?: (?:my|the|today's|tomorrow's))?"
    r"(?: (?:next|upcoming|current|active|pending))?"
    r" reminders?\b(?! app)|(?:what|which|how many) (?:\w+ )?(?:reminders|alarms) (?:do i|have|are|did|i)"
    r"|(?:(?:do i have|have i got|have i set|did i set|are there|is there|got) (?:any |an? )?|any )"
    r"(?:\w+ )?reminders?\b"
    r"|(?:my |upcoming )?reminders\W*$|what (?:are you|were you|did i ask you|have i asked you|will you"
    r"|am i).{0,25} remind",
}
_ABOUT_REMINDERS = stems(
    "cancel delete remove drop clear scrap kill stop ditch turn switch rid forget quit reminding remind reminder alarm"
    " nudge nudging nagging don longer anymore more move change reschedule push postpone shift delay bump snooze back"
    " set make actually instead hey ok okay thanks kith"
)
# Besides a time, these words are all that an answer to "when?" holds. Any others make it a remark.
_AROUND_A_TIME = _ABOUT_REMINDERS | stems(
    "say maybe sorry meant mean oops wait nope nah yeah yep sure fine good great better best work works perfect rather"
    " time around think guess try go put hmm um oh well sound prefer suppose probably ideally sharp pls plz cheers"
    " repeat start starting only keep same day thank"
)
_NEW_TEXT = (
    r"(?:(?:no+|nope|sorry|oops|wait|actually)\W+)*(?:i meant|i mean|it should (?:be|say|read)|make it say"
    r"|change (?:the (?:text|wording|message)|it) to|(?:the )?text should be|it'?s (?=to )|(?=to ))\W*(?P<text>.+)"
)
# "No, call Bea", as against "no, I'll manage".
_OTHER_TEXT = (
    r"no+, (?!(?:i|it|that|this|you|we|not|no|don|never|leave|what|why|how|wrong)\b)"
    r"(?P<text>\w+(?: [\w']+){1,5})"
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
        self._agenda = Agenda(home)

    def requested(self, text: str) -> str | None:
        if holds(r"remind|alarm|nudg|nagging|snooze", text):
            for intent, pattern in _REQUESTS.items():
                if opens(rf"{LEAD}(?:{pattern})", text):
                    return intent
        return "Add" if asks_for_reminder(text, self._home.now()) else None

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
            return Reading(values=self._choice(text, frame, now))
        if frame.intent == "Cancel":
            return Reading()
        if frame.stage == "new" or asks_for_reminder(text, now):
            subject, when = split_request(text, now)
            if subject and when != When() and "text" in frame.values:
                return Reading(values=dict.fromkeys(frame.values, "") | _timing(when, now, {}, text) | _text(subject))
        else:
            subject, when = _reply(text, frame, now)
        if when.impossible:
            cleared = {"time": "", "date": frame.values.get("date", "") if ":" in when.impossible else ""}
            return Reading(values=cleared | _text(subject), answer=f"“{when.impossible}” isn't a real date or time.")
        return Reading(values=_timing(when, now, frame.values, f"{text} {subject}") | _text(subject))

    def ask(self, slot: str, frame: Frame) -> Question:
        if slot == "which":
            names = [f"“{reminder.text}”" for reminder in self._agenda.reminders()]
            return Question(slot, f"Which reminder: {listed(names, 'or')}?")
        return Question(slot, "What should I remind you about?" if slot == "text" else "When should I remind you?")

    def missing(self, frame: Frame) -> list[str]:
        if frame.intent in ("Move", "Cancel") and not (frame.values.get("which") or self._agenda.reminders()):
            return []
        return super().missing(frame)

    def settle(self, frame: Frame) -> dict[str, str] | Question | Result:
        if frame.intent in ("Move", "Cancel"):
            if not (chosen := self._chosen(frame)):
                return Result("I have no such reminder. " + self._listing(""))
            if len(chosen) > 1 and not frame.values["which"].startswith(_EVERY):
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

    def _choice(self, text: str, frame: Frame, now: datetime) -> dict[str, str]:
        """Which reminders a request to move or cancel is about, and where they move to."""
        waiting, values = self._agenda.reminders(), {}
        if holds(r"\bsnooze\b", text):
            return self._snoozed(text, now)
        found = mentions(text, now)
        target = [m for m in found if not m.describing][-1:] if frame.intent == "Move" and frame.stage == "new" else []
        named, wanted = combined(m for m in found if m not in target), stems(without(text, found)) - _ABOUT_REMINDERS
        if (
            frame.intent == "Cancel"
            and not wanted - {"every", "both"}
            and holds(r"\b(?:all|every|both|reminders)\b", text)
        ):
            ids = [r.id for r in waiting if named.day in (None, r.due_at.astimezone(now.tzinfo).date())]
            return {"which": " ".join([_EVERY, *ids])}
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
            return {"which": "none", "time": _USUAL_TIME}
        if target:
            known = _values_of(chosen[0], now) if len(chosen) == 1 else {}
            values = known | _timing(target[0].when, now, known, text)
        return values | ({"which": " ".join(reminder.id for reminder in chosen)} if chosen else {})

    def _snoozed(self, text: str, now: datetime) -> dict[str, str]:
        """Only a reminder that has fired for good is moved: moving one that repeats would shift its whole series."""
        fired = [r for r in self._agenda.reminders(past=True) if r.status == "fired"]
        when = combined(mentions(re.sub(r"\b(?:for|by) ", "in ", text).replace("until ", "on "), now))
        which = max(fired, key=lambda reminder: reminder.updated_at).id if fired else "none"
        return {"which": which} | (_timing(when, now, {}, "") or slot_values(When(after=_SNOOZE), now, {}))

    def _afterthought(self, text: str, frame: Frame, now: datetime) -> Reading:
        """Just after a reminder is set, "make it 7" moves it and "cancel that" cancels it."""
        if not (id := frame.row.get("id")):
            return Reading()
        if is_all(rf"{LEAD}(?:no\W+)?(?:cancel|delete|undo|remove|scrap) (?:it|that)(?: one)?", text):
            return Reading(intent="Cancel", values={"which": id})
        if holds(r"\b(?:make|move|change|push) (?:it|that)\b|\binstead\b|\bi meant\b", text):
            timing = _timing(_reply(text, frame, now)[1], now, frame.values, text)
            return Reading(intent="Move", values=timing | {"which": id}) if timing else Reading()
        return Reading()

    def _spoken(self, reminder: Reminder) -> str:
        now = local_time(self._home)
        said = spoken_moment(reminder.due_at, now)
        if reminder.due_at.utcoffset() != reminder.due_at.astimezone(now.tzinfo).utcoffset():
            said += f" your time ({reminder.due_at:%H:%M} in {reminder.zone})"
        return f"“{reminder.text}” " + (f"{spoken_repeat(reminder.repeat)}, next {said}" if reminder.repeat else said)

    def _listing(self, day: str) -> str:
        zone = local_time(self._home).tzinfo
        waiting = self._agenda.reminders()
        shown = [r for r in waiting if not day or r.due_at.astimezone(zone).date() == date.fromisoformat(day)]
        if not waiting:
            return "You have no reminders."
        heading = "Your reminders:" if shown else "None is next due that day. Your reminders:"
        return "\n".join([heading, *(f"- {self._spoken(reminder)}" for reminder in shown or waiting)])


def _text(subject: str) -> dict[str, str]:
    return {"text": subject} if subject else {}


def _timing(when: When, now: datetime, known: dict[str, str], about: str) -> dict[str, str]:
    values = slot_values(when, now, known, about)
    if "time" in values and "date" not in values and "time" not in known and known.get("date", "9") < f"{now:%F}":
        values["date"] = ""
    if "repeat" in values and "date" not in values and known.get("date"):
        values["date"] = ""
    if values.keys() & {"date", "repeat"} and "time" not in values | known:
        if step := re.search(r"(MINUTELY|HOURLY)(?:;INTERVAL=(\d+))?", values.get("repeat", "")):
            wait = timedelta(minutes=int(step[2] or 1) * (60 if step[1] == "HOURLY" else 1))
            return slot_values(When(after=wait), now, {}) | values
        if values.get("date") != f"{now:%F}" or f"{now:%H:%M}" < _USUAL_TIME:
            values["time"] = _USUAL_TIME
    return values


def _values_of(reminder: Reminder, now: datetime) -> dict[str, str]:
    due = reminder.due_at.astimezone(now.tzinfo)
    return {"time": f"{due:%H:%M}"} | ({"repeat": reminder.repeat} if reminder.repeat else {"date": f"{due:%F}"})


def _due_then(reminder: Reminder, when: When, now: datetime) -> int:
    due = reminder.due_at.astimezone(now.tzinfo)
    clock = when.clock is not None and (when.clock[0] % 12, when.clock[1]) == (due.hour % 12, due.minute)
    return (when.day == due.date()) + clock


def _reply(text: str, frame: Frame, now: datetime) -> tuple[str, When]:
    """The text and the time in a message that follows a question."""
    if frame.slot == "text" and not (is_question(text) or says_no(text) or says_yes(text)):
        return split_request(f"remind me {text}", now)
    # Here a bare number is an hour, a bare length a wait, and what follows "not" is what is being corrected.
    wanted = re.sub(r"(?:^|,? )not (?:at |on )?[\w:]+(?: ?[ap]m)?(?:,| but|$)", " ", text, flags=re.IGNORECASE).strip()
    cue = r"(^|\b(?:make (?:it|that)|say|to|meant|no|actually|maybe|about|do|try)\W+)"
    for attempt in (
        wanted,
        re.sub(cue + r"(?=\w+(?:[:. ]\w+)?\W*(?:instead|please|then)?\W*$)", r"\1at ", wanted, flags=re.I),
        f"in {wanted}",
        re.sub(cue + r"(?=\d)", r"\1in ", wanted, flags=re.I),
    ):
        found = mentions(attempt, now)
        if (
            found
            and not stems(without(attempt, found)) - _AROUND_A_TIME
            and not opens(r"what(?! about)|when|is|do i", text)
        ):
            return "", combined(found)
    if half := is_all(r"(?:\w+\W+){0,3}?(?<!i )([ap])\.?m", wanted):
        return "", When(
            part=(int(frame.values.get("time", _USUAL_TIME)[:2]) % 12) + (12 if half[1].lower() == "p" else 0)
        )
    old = frame.values.get("text", "")
    swap = is_all(
        r"(?:no\W+)?(?:not (?P<a>[\w ]+), (?P<b>[\w ]+)|(?:i meant )?(?P<d>[\w ]+?),? not (?P<c>[\w ]+))", text
    )
    if swap and (wrong := holds(rf"\b{re.escape(swap['a'] or swap['c'])}\b", old)):
        return old[: wrong.start()] + (swap["b"] or swap["d"]) + old[wrong.end() :], When()
    new = opens(_NEW_TEXT, text) or (is_all(_OTHER_TEXT, text) if frame.stage == "confirming" else None)
    if new and frame.intent == "Add" and frame.stage != "done" and stems(new["text"]) - _AROUND_A_TIME:
        return split_request(f"remind me {subject_of(new['text'])}", now)
    return "", When()
