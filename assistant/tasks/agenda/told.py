"""The dated plans, birthdays and anniversaries among what the user has said."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache

from assistant.core.records import USER, Fact, Turn
from assistant.inference.classifier import examples
from assistant.language.sentences import sentences
from assistant.language.terms import keywords
from assistant.language.when.finding import combined, mentions, without
from assistant.memory.home import Home
from assistant.tasks.moments import slot_values

JOB = "plans"
# Messages that no job has read yet count too, or a plan would be missing from the answer that follows it.
_UNREAD_TURNS, _LONGEST_SENTENCE = 100, 200
_LIKELY, _SURE = 0.5, 0.7
# A word that this share of the examples have, such as "going", does not tell one plan from another.
_COMMON = 0.012
_DATED = ("yearly", "ahead", "moved")
_DANGLING = re.compile(r"(?i)(?:\s+(?:is|are|falls|to|for|on)|['’]s|[\s,.!])+$")


@dataclass(frozen=True)
class Told:
    id: str
    text: str
    """Without its day and time."""
    day: date
    clock: time | None
    yearly: bool
    said: str
    said_at: datetime
    sources: tuple[str, ...]


def told(home: Home) -> list[Told]:
    """Past ones too, but none that was called off or moved."""
    found, store = list(in_facts(home)), home.store
    for turn in sorted(store.get_many(Turn, store.waiting(JOB)[:_UNREAD_TURNS]).values(), key=lambda turn: turn.order):
        gone = called_off(home, turn, found)
        found = [one for one in found if one not in gone] + only_in_turn(home, turn, found)
    return found


def in_facts(home: Home) -> list[Told]:
    return home.store.derived("dated facts", (Fact,), lambda: list(_from_facts(home)))


def only_in_turn(home: Home, turn: Turn, known: Sequence[Told]) -> list[Told]:
    """What a message tells of a day for which no fact was drawn from it."""
    days, found = {one.day for one in known if turn.id in one.sources}, []
    for said in _sentences(turn):
        if (dated := _dated(said, turn.said_at)) and dated[1] not in days:
            (labels,) = home.models.classify("occasions", [said])
            if labels.of(*_DATED) >= _SURE:
                found.append(Told(turn.id, *dated, labels.best == "yearly", said, turn.said_at, (turn.id,)))
    return found


def tells_of_a_day(home: Home, text: str) -> bool:
    """As against asking about one."""
    return not text.endswith("?") and home.models.classify("occasions", [text])[0].of(*_DATED) >= _SURE


def called_off(home: Home, turn: Turn, known: Sequence[Told]) -> list[Told]:
    """The plans that a message cancels or moves. It has to name one, and no other as well."""
    today, found = turn.said_at.date(), []
    plans = [p for p in known if not p.yearly and p.day >= today and p.said_at <= turn.said_at]
    plans = [plan for plan in plans if turn.id not in plan.sources]
    for said in _sentences(turn) if plans else ():
        words = set(keywords(said))
        met = {plan: own for plan in plans if (own := words.intersection(keywords(plan.text)))}
        if not (shared := {plan: len(own - _common()) for plan, own in met.items() if _names(own, plan)}):
            continue
        (labels,) = home.models.classify("occasions", [said])
        days = [mention.when.day for mention in mentions(said, turn.said_at) if mention.when.day]
        if labels.best == "moved":
            named = [plan for plan in shared if days and plan.day != days[-1]]
        else:
            named = [plan for plan in shared if not days or plan.day in days]
        named = [plan for plan in named if shared[plan] == max(shared[other] for other in named)]
        if labels.of("off", "moved") >= _SURE and len({plan.day for plan in named}) == 1:
            found += named
    return found


def _names(words: set[str], plan: Told) -> bool:
    return bool(words - _common()) or words.issuperset(keywords(plan.text)[1:] or keywords(plan.text))


@cache
def _common() -> set[str]:
    rows = examples("occasions")
    counts = Counter(word for _, text in rows for word in keywords(text))
    return {word for word, count in counts.items() if count >= _COMMON * len(rows)}


def _from_facts(home: Home) -> Iterator[Told]:
    own = (f for f in home.store.all(Fact) if f.speaker == USER and f.origin != "inferred")
    dated = [(f, found) for f in own if f.status in ("current", "lapsed") and (found := _dated(f.text, f.said_at))]
    kinds = home.models.classify("occasions", [fact.text for fact, _ in dated])
    for (fact, found), labels in zip(dated, kinds, strict=True):
        yearly = labels["yearly"] >= _LIKELY
        ahead = labels.of("ahead", "moved") + (fact.category == "plan") * labels["other"] >= _LIKELY
        if yearly or (ahead and fact.status == "current"):
            yield Told(fact.id, *found, yearly, fact.text, fact.said_at, fact.sources)


def _sentences(turn: Turn) -> list[str]:
    said = sentences(turn.text[: 5 * _LONGEST_SENTENCE]) if turn.speaker == USER and not turn.unread else []
    return [one for one in said if len(one) <= _LONGEST_SENTENCE]


def _dated(text: str, said_at: datetime) -> tuple[str, date, time | None] | None:
    """Of several days the last counts, as in "moved from the 3rd to the 9th"."""
    found = mentions(text, said_at)
    when = combined(reversed(found))
    if when.day is None or (when.repeat and "YEARLY" not in when.repeat):
        return None
    clock = slot_values(when, said_at, {}, text).get("time") if when.clock else None
    bare = _DANGLING.sub("", without(text, [one for one in found if not one.describing]).replace(" ,", ","))
    return bare.lstrip(", ") or text, when.day, time.fromisoformat(clock) if clock else None
