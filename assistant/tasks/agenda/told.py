"""The dated plans, birthdays and anniversaries among what the user has said."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time

from assistant.core.records import USER, Fact, Turn
from assistant.language.sentences import sentences
from assistant.memory.home import Home
from assistant.tasks.when.finding import combined, mentions
from assistant.tasks.when.moments import slot_values

# Messages that no job has read yet count too, or a plan would be missing from the answer that follows it.
_UNREAD_TURNS, _LONGEST_SENTENCE = 20, 200
_LIKELY, _SURE = 0.5, 0.8


@dataclass(frozen=True)
class Told:
    id: str
    text: str
    day: date
    clock: time | None
    yearly: bool
    sources: tuple[str, ...]


def told(home: Home) -> list[Told]:
    """Past ones too. A plan that was cancelled or moved is no longer a current fact, and so is not among them."""
    store = home.store
    from_facts = store.derived("dated facts", (Fact,), lambda: list(_from_facts(home)))
    unread = store.get_many(Turn, store.waiting("extract")[:_UNREAD_TURNS]).values()
    read = {source for one in from_facts for source in one.sources}
    return [*from_facts, *(one for turn in unread if turn.id not in read for one in _from_turn(home, turn))]


def _from_facts(home: Home) -> Iterator[Told]:
    for fact in home.store.all(Fact):
        own = fact.speaker == USER and fact.origin != "inferred" and fact.status in ("current", "lapsed")
        if own and (dated := _dated(fact.text, fact.said_at)):
            (labels,) = home.models.classify("occasions", [fact.text])
            yearly = labels["yearly"] >= _LIKELY
            ahead = labels["ahead"] + (fact.category == "plan") * labels["other"] >= _LIKELY
            if yearly or (ahead and fact.status == "current"):
                yield Told(fact.id, fact.text, *dated, yearly, fact.sources)


def _from_turn(home: Home, turn: Turn) -> Iterator[Told]:
    for said in sentences(turn.text[: 5 * _LONGEST_SENTENCE]) if turn.speaker == USER else ():
        if len(said) <= _LONGEST_SENTENCE and (dated := _dated(said, turn.said_at)):
            (labels,) = home.models.classify("occasions", [said])
            if labels.of("yearly", "ahead") >= _SURE:
                yield Told(turn.id, f"“{said}”", *dated, labels.best == "yearly", (turn.id,))


def _dated(text: str, said_at: datetime) -> tuple[date, time | None] | None:
    """Of several days the last counts, as in "moved from the 3rd to the 9th"."""
    when = combined(reversed(mentions(text, said_at)))
    if when.day is None or (when.repeat and "YEARLY" not in when.repeat):
        return None
    clock = slot_values(when, said_at, {}, text).get("time") if when.clock else None
    return when.day, time.fromisoformat(clock) if clock else None
