"""A simulated user with a goal and a personality. Code keeps it to its goal; the chat model gives it a manner."""

import random
import re
from dataclasses import dataclass
from datetime import date

from assistant.core.models import ChatModel, Message, Sampling
from assistant.core.tasks import Level, Trait
from assistant.dialogue.tasks.schema import Schema, in_words
from assistant.dialogue.tasks.table.table import kind_of
from assistant.dialogue.wording import plain
from assistant.evaluation.sgd.data import Episode, Sgd
from assistant.language.sentences import request_sentences

Pole = tuple[Trait, Level]
POLES: dict[Pole, str] = {
    ("openness", "high"): "imaginative and eager for anything new",
    ("openness", "low"): "conventional and wary of anything new",
    ("conscientiousness", "high"): "careful and keen on planning",
    ("conscientiousness", "low"): "careless and slapdash",
    ("extraversion", "high"): "chatty and full of energy",
    ("extraversion", "low"): "withdrawn and sparing with words",
    ("agreeableness", "high"): "gentle and grateful",
    ("agreeableness", "low"): "rude and quick to find fault",
    ("neuroticism", "high"): "tense and fearful",
    ("neuroticism", "low"): "serene and untroubled",
}
_ASIDES = 4
_FRAMES = ("{}.", "{}, please.", "Let's say {}.", "I'd like {}.")


@dataclass(frozen=True)
class Goal:
    service: str
    constraints: dict[str, str]
    """What the record must have."""
    booking: dict[str, str]
    """The dates and numbers of the transaction."""
    detail: str
    """A slot to ask about before booking."""


def goal_of(sgd: Sgd, episode: Episode) -> Goal | None:
    """What the episode's real user booked, less the name, which the simulated one must get from a search."""
    schema = sgd.schemas[episode.service]
    booked = next((e.values for e in episode.exchanges if e.intent and schema.intent(e.intent).is_transactional), {})
    booking = {slot: value for slot, value in booked.items() if kind_of(schema.slot(slot)) != "text"}
    wanted = {slot: value for slot, value in booked.items() if slot not in booking}
    row = next((row for row in sgd.tables[episode.service] if wanted.items() <= row.items()), None)
    if not (booked and row):
        return None
    search = next(intent for intent in schema.intents if not intent.is_transactional)
    slots = [s for s in search.slots if s in row and kind_of(schema.slot(s)) != "flag"]
    detail = random.Random(episode.id).choice(sorted(s for s in row if re.search("phone|address", s)))
    return Goal(episode.service, {slot: row[slot] for slot in slots}, booking, detail)


def role(pole: Pole) -> Message:
    return Message("system", f"You are a customer who is {POLES[pole]}. Speak as that customer.")


def asides(chat: ChatModel, pole: Pole, seed: int) -> list[str]:
    """Remarks in character, which the user adds to its messages."""
    asked = [role(pole), Message("user", "Say in one short sentence how you feel about making a booking.")]
    said = [chat.complete(asked, Sampling(30, 0.8, seed=seed * _ASIDES + n, stop=("\n",)), "I") for n in range(_ASIDES)]
    return [request_sentences(plain(f"I{text}"))[0].rstrip('.,"!?') + "." for text in said]


class SimulatedUser:
    """Reads nothing but the text of Kith's replies."""

    def __init__(self, goal: Goal, schema: Schema, remarks: list[str], seed: str) -> None:
        self._goal, self._schema, self._remarks = goal, schema, list(remarks)
        self._random = random.Random(seed)
        self._enquired = False

    def say(self, reply: str) -> str:
        aside = self._remarks.pop() if self._remarks else ""
        return f"{self._content(reply)} {aside}".strip()

    def _content(self, reply: str) -> str:
        goal, wanted = self._goal, self._goal.constraints | self._goal.booking
        if confirming := re.search(r"Shall I \w+ \w+ with (.*)\?", reply):
            return self._mend(goal.booking, confirming[1]) or self._random.choice(["Yes.", "Yes, that's right."])
        if "I found" in reply and (mended := self._mend(goal.constraints, reply)):
            return mended
        if "I found" in reply and not self._enquired:
            self._enquired = True
            return f"What is the {in_words(goal.detail)}?"
        for slot in (slot for slot in wanted if f"{self._schema.slot(slot).description}?" in reply):
            return self._random.choice(_FRAMES).format(self._phrase(slot, wanted[slot]))
        thing = in_words(goal.service).removesuffix("s")
        return "Please book it." if self._enquired else f"I'm looking for a {thing}."

    def _mend(self, wanted: dict[str, str], told: str) -> str:
        def stated(slot: str) -> bool:
            return bool(re.search(rf"{in_words(slot)}: (?:\w+day )?{re.escape(wanted[slot])}(?!\w)", told))

        wrong = [self._phrase(slot, value) for slot, value in wanted.items() if not stated(slot)]
        return f"No, I need {' and '.join(wrong)}." if wrong else ""

    def _phrase(self, slot: str, value: str) -> str:
        kind = kind_of(self._schema.slot(slot))
        if kind == "date":
            day = date.fromisoformat(value)
            return self._random.choice([f"{day:%B} {day.day}", f"{day.day} {day:%B}"])
        if kind == "time":
            hour, minute = map(int, value.split(":"))
            return self._random.choice([value, f"{hour % 12 or 12}:{minute:02} {'pm' if hour >= 12 else 'am'}"])
        units = {"seats": "people", "rooms": "rooms", "star": "stars"}
        unit = next((unit for key, unit in units.items() if key in slot), "days")
        return f"{value} {unit}" if kind == "count" else value
