"""A service made of a schema and a table: searches filter the table, and transactions are recorded in memory."""

import re
from datetime import date
from functools import cached_property
from pathlib import Path

from assistant.core.records import USER, Fact, new_id
from assistant.core.tasks import Transaction
from assistant.core.text import listed
from assistant.dialogue.tasks.schema import ANY, Intent, in_words
from assistant.dialogue.tasks.service import Frame, Reading, Result, Service, SlotQuestion
from assistant.dialogue.tasks.table import telling
from assistant.dialogue.tasks.table.files import read_rows, read_schema
from assistant.dialogue.tasks.table.requests import Requests, closest
from assistant.dialogue.tasks.table.slots import enquiries, unknown_value, values_in
from assistant.dialogue.tasks.table.table import Table, is_place
from assistant.dialogue.wording import LEAD, holds, opens, says_yes
from assistant.memory.home import Home
from assistant.tasks.zones import local_time

_AGAIN = (
    r"\b(?:other|others|another|else|different|alternatives?|more (?:options|choices|results|suggestions)|next one)\b"
)
_ONCE_MORE = r"\b(?:book|reserv|order|try|make)\w* .*\b(?:again|once more|another|instead)\b|\btry again\b"
_ENOUGH = r"\b(?:nothing else|that(?:'?s| is|'ll| will| would)(?: be)? (?:all|it)|not (?:right )?now|not (?:yet|at))\b"
_DISLIKES = r"\b(?:not|never|no|hate|dislike|allergic|avoid|used to)\b|n't"
_HISTORY = Intent(name="ListTransactions", description="List what you have booked")


class TableService(Service):
    def __init__(self, home: Home, folder: Path) -> None:
        self._home, self._folder = home, folder
        schema = read_schema(folder)
        self.name = folder.name
        self._requests = requests = Requests(schema, lambda: self._table)
        self.examples = requests.examples
        self._searches, self._commits, self._commit = requests.searches, requests.commits, requests.commit
        self.schema = schema.model_copy(update={"intents": (*schema.intents, _HISTORY)})

    @cached_property
    def _table(self) -> Table:
        return Table(self.schema, read_rows(self._folder, self.schema))

    def requested(self, text: str) -> str | None:
        if self._commits and opens(
            rf"{LEAD}(?:show|list|what are)(?: me)? my (?:\w+ )?(?:bookings|reservations|orders)", text
        ):
            return _HISTORY.name if self._requests.names_its_things(text) or self._made() else None
        return self._requests.requested(text)

    def suspected(self, text: str) -> str | None:
        return self._requests.suspected(text)

    def read(self, text: str, frame: Frame) -> Reading:
        if frame.intent == _HISTORY.name:
            return Reading()
        table, intent, now = self._table, self.schema.intent(frame.intent), local_time(self._home)
        row = frame.row or next(iter(self._named(frame.values)), {})
        wanted, rest = enquiries(text, table) if row else ([], text)
        answer = telling.details(table, row, wanted) if wanted else ""
        slots = list(dict.fromkeys(slot for each in self.schema.intents for slot in each.slots))
        asked = frame.slot if frame.stage == "asking" else ""
        values = values_in(rest, table, slots, frame.values, asked, now)
        if frame.stage == "done" and intent.is_transactional:
            if not holds(_ONCE_MORE, rest):
                return Reading(answer=answer)
            return Reading(values=values, again=True, answer=f"{answer} The earlier one stays on record.".strip())
        if frame.stage == "confirming" and says_yes(text):
            # A remark after a yes does not start the search again.
            values = {slot: value for slot, value in values.items() if slot in intent.slots}
        meant = (intent, *self._commits) if holds(rf"\b(?:{self._commit})\b", rest) else (intent,)
        required = sorted({slot for each in meant for slot in each.required_slots}, key=lambda s: (s != table.title, s))
        for slot in (slot for slot in required if table.kinds[slot] == "text" and slot not in values):
            if slot in frame.values and not (is_place(slot) or slot == table.title):
                continue
            taken = " ".join([*values.values(), *frame.values.values(), *frame.row.values()])
            if not holds(_AGAIN, rest) and (phrase := unknown_value(rest, table, slot, slot == asked, taken, now)):
                values[slot] = phrase
        return self._directed(rest, frame, values, answer)

    def _directed(self, text: str, frame: Frame, values: dict[str, str], answer: str) -> Reading:
        """Whether the task goes on searching or turns to a transaction on the record in hand."""
        intent, title = self.schema.intent(frame.intent), self._table.title
        if not (self._searches and self._commits):
            return Reading(values=values, again=bool(frame.row and holds(_AGAIN, text)), answer=answer)
        search = closest(self._searches, text) if intent.is_transactional else intent
        commit = intent if intent.is_transactional else closest(self._commits, text)
        changed = {slot for slot, value in values.items() if frame.values.get(slot) != value}
        narrowed = changed & set(self._table.constraints(values, search.slots))
        narrowed -= {slot for slot in narrowed if frame.row.get(slot) == values[slot]}
        booking_only = changed & set(commit.slots) - set(search.slots) - {title}
        enough = holds(_ENOUGH, text)
        again = bool(frame.row and holds(_AGAIN, text) and not (enough or booking_only or title in changed))
        if frame.row and (again or (narrowed and title not in values)):
            return Reading(intent=search.name, values=values | {title: ""}, again=again, answer=answer)
        commits = holds(rf"\b(?:{self._commit})\b", text) and not holds(
            rf"(?:not|n't|no)\b[\w ]*(?:{self._commit})", text
        )
        accepted = frame.row and frame.stage == "done" and not (answer or enough) and (says_yes(text) or booking_only)
        if not (intent.is_transactional or commits or accepted or title in changed):
            return Reading(values=values, answer=answer)
        if frame.row and title not in values and not intent.is_transactional:
            values = {slot: frame.row[slot] for slot in commit.required_slots if slot in frame.row} | values
        known = frame.values | values
        browsing = title in commit.required_slots and title not in known and set(search.required_slots) <= set(known)
        return Reading(intent=(search if browsing else commit).name, values=values, answer=answer)

    def continues(self, text: str, frame: Frame) -> bool:
        over = (
            frame.stage == "done" and self.schema.intent(frame.intent).is_transactional and not holds(_ONCE_MORE, text)
        )
        return not over and _HISTORY.name not in (frame.intent, self.requested(text))

    def missing(self, frame: Frame) -> list[str]:
        """What a search needs comes first, since a search can supply the name."""
        searched = {slot for intent in self._searches for slot in intent.required_slots}
        return sorted(super().missing(frame), key=lambda slot: slot not in searched)

    def ask(self, slot: str, frame: Frame) -> SlotQuestion:
        table, known = self._table, self.schema.slot(slot)
        about = known.description.rstrip(".") or in_words(slot)
        text = f"{about[0].upper()}{about[1:]}?"
        if known.possible_values and table.kinds[slot] != "flag":
            text += f" ({listed(known.possible_values, 'or')})"
        if len(agreed := {row.get(slot, "") for row in self._named(frame.values)} - {""}) == 1:
            return SlotQuestion(slot, f"{text} The one I know has {(value := agreed.pop())}. Is that it?", value)
        if table.kinds[slot] == "text" and (remembered := self._remembered(slot)):
            return SlotQuestion(
                slot, f"{text} You told me “{remembered[1]}” Shall I use {remembered[0]}?", remembered[0]
            )
        return SlotQuestion(slot, text)

    def settle(self, frame: Frame) -> dict[str, str] | SlotQuestion | Result:
        if frame.intent == _HISTORY.name:
            return frame.values
        table, intent, now = self._table, self.schema.intent(frame.intent), local_time(self._home)
        today = now.date().isoformat()
        defaults = {slot: value for slot, value in intent.optional_slots.items() if value not in (ANY, "")}
        # A schema can't say "today", so SGD's give the day on which they were written.
        values = {slot: today if table.kinds[slot] == "date" else v for slot, v in defaults.items()} | frame.values
        days = [values[slot] for slot in intent.slots if table.kinds[slot] == "date" and slot in values]
        for slot in (slot for slot in intent.slots if values.get(slot, ANY) != ANY):
            allowed, kind = self.schema.slot(slot).possible_values, table.kinds[slot]
            if allowed and kind == "count" and values[slot] not in allowed:
                return SlotQuestion(slot, f"The {in_words(slot)} can be {listed(allowed, 'or')}. Which shall it be?")
            if kind == "date" and date.fromisoformat(values[slot]) < now.date():
                return SlotQuestion(slot, f"{values[slot]} has passed. Which day shall it be?")
            if kind == "time" and days == [today] and values[slot] < f"{now:%H:%M}":
                return SlotQuestion(slot, f"{values[slot]} today has passed. What day and time shall it be?")
        constraints = table.constraints(values, intent.slots)
        if intent.is_transactional and not table.matching(constraints):
            slot, explanation = telling.nothing_found(table, constraints)
            return SlotQuestion(slot, f"{explanation} Which {in_words(slot)} shall it be?")
        return values

    def propose(self, frame: Frame) -> str:
        return f"Shall I {in_words(frame.intent)} with {telling.pairs(self._table, self._arguments(frame))}?"

    def call(self, frame: Frame) -> Result:
        table, intent = self._table, self.schema.intent(frame.intent)
        if intent is _HISTORY:
            lines = [f"- {in_words(made.intent)}: {telling.pairs(table, made.values)}" for made in self._made()]
            return Result("\n".join(lines) or f"I have nothing recorded with {self.name}.")
        constraints, note = self._nearest(table.constraints(frame.values, intent.slots))
        rows = table.matching(constraints)
        if intent.is_transactional:
            values, now = self._arguments(frame), self._home.now()
            made = Transaction(
                id=new_id(), service=self.name, intent=intent.name, values=values, sources=frame.sources, made_at=now
            )
            self._home.store.write([made])
            said = f"Done. Recorded on this computer: {in_words(intent.name)} with {telling.pairs(table, values)}."
            return Result(said, rows[0], frame.seen or (made.id,))
        if not rows:
            return Result(telling.nothing_found(table, constraints)[1], seen=frame.seen or ("",))
        fresh = [row for row in rows if row.get(table.title, "") not in frame.seen]
        if not fresh and frame.row in rows:
            return Result(f"I have no others with {telling.pairs(table, constraints)}.", frame.row, frame.seen)
        row = (fresh or rows)[0]
        shown = [slot for slot in intent.result_slots or row if slot in row and slot != table.title]
        shown = [
            slot
            for slot in shown
            if not self._commits or (slot in intent.slots and table.kinds[slot] != "flag") or slot in constraints
        ]
        count = f"{len(rows)} matches. Here is one:" if len(rows) > 1 else "one match:"
        offer = f" Shall I {in_words(self._commits[0].name).split()[0]} it?" if self._commits else ""
        return Result(
            f"{note}I found {count} {telling.details(table, row, shown)}{offer}",
            row,
            (*frame.seen, row.get(table.title, "")),
            constraints,
        )

    def _arguments(self, frame: Frame) -> dict[str, str]:
        slots = self.schema.intent(frame.intent).slots
        return {slot: frame.values[slot] for slot in slots if frame.values.get(slot, ANY) != ANY}

    def _made(self) -> list[Transaction]:
        made = [record for record in self._home.store.all(Transaction) if record.service == self.name]
        return sorted(made, key=lambda record: record.made_at)

    def _named(self, values: dict[str, str]) -> list[dict[str, str]]:
        title = self._table.title
        return self._table.matching({title: values[title]}) if title in values else []

    def _nearest(self, constraints: dict[str, str]) -> tuple[dict[str, str], str]:
        """An unknown kind of thing ("tacos") is searched as the nearest that there is. A name or a place never is."""
        table = self._table
        kinds = [s for s in constraints if table.kinds[s] == "text" and s != table.title and not is_place(s)]
        slot = next((slot for slot in kinds if not table.matching({slot: constraints[slot]})), "")
        rows = table.matching({other: value for other, value in constraints.items() if is_place(other)})
        options = list(dict.fromkeys(row[slot] for row in rows if slot in row))
        if not (options and self._home.models.has("embedder")) or constraints[slot] in table.values(slot):
            return constraints, ""
        vectors = self._home.models.embedder().embed_queries([constraints[slot], *options])
        nearest = options[int((vectors[1:] @ vectors[0]).argmax())]
        note = f"I have no “{constraints[slot]}”; the nearest {in_words(slot)} is {nearest}. "
        return constraints | {slot: nearest}, note

    def _remembered(self, slot: str) -> tuple[str, str] | None:
        """A value of the slot that a current fact names, with that fact; the latest first."""
        now, options = self._home.now(), self._table.values(slot)
        facts = [
            f for f in self._home.store.all(Fact) if f.speaker == USER and f.origin != "inferred" and f.holds_at(now)
        ]
        fitting = (
            r"\b(?:live|living|based|moved|going|trip|visit)"
            if is_place(slot)
            else r"\b(?:like|love|favou?rite|prefer|enjoy)"
        )
        for fact in sorted(facts, key=lambda fact: fact.said_at, reverse=True):
            if opens(r"i\b|my favou?rite", fact.text) and holds(fitting, fact.text) and not holds(_DISLIKES, fact.text):
                lowered = fact.text.lower()
                for value in (value for value in options if value.lower() in lowered):
                    if re.search(rf"(?<!from )\b{re.escape(value.lower())}\b", lowered):
                        return value, fact.text
        return None
