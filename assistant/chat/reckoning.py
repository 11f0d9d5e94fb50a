"""Sums, counts, differences, order and elapsed time. The model picks the items, and code does the arithmetic."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from assistant.chat.evidence import Gatherer
from assistant.chat.excerpt import Evidence, Excerpt
from assistant.core.models import ChatModel, Message, Sampling
from assistant.core.text import listed
from assistant.dialogue.request import Request
from assistant.language import dates
from assistant.language.numbers import figures, plain
from assistant.language.person import THIRD_PERSON, second_person
from assistant.language.sentences import sentence
from assistant.language.terms import keywords, term_set

_LIKELY = 0.4
_TRIED_FOR_AN_EVENT = 3
# An event that no excerpt bears out this much was never told of.
_BORNE_OUT, _PLAINLY_THAT = 0.15, -1.0
_UNIT = re.compile(rf"(?i)\b({'|'.join(dates.UNIT_DAYS)})s\b")

_EVENTS = (
    Message("system", "Write each event that the question names as a short statement, one to a line."),
    Message("user", "how many weeks since i passed the crane test"),
    Message("assistant", "I passed the crane test."),
    Message("user", "what was first, buying the kiln or Ilse's promotion"),
    Message("assistant", "I bought the kiln.\nIlse was promoted."),
    Message("user", "How many days passed between my Malta trip and the choir concert?"),
    Message("assistant", "I went to Malta.\nI sang in the choir concert."),
    Message("user", "how long have we had the ferret"),
    Message("assistant", "We got the ferret."),
    Message("user", "did i sell the dinghy before or after the flood?"),
    Message("assistant", "I sold the dinghy.\nThere was a flood."),
)
_ITEMS = (
    Message("system", "List the items in the notes that the question is about, one to a line, each with its number."),
    Message(
        "user", "- kiln was 900\n- choir is at 7\n- glazes came to 45, ouch\nwhat did the kiln and glazes cost in all"
    ),
    Message("assistant", "kiln: 900\nglazes: 45"),
    Message(
        "user", "- my nephew Bruno is nine\n- aunt Zofia rang\n- Remy's my other nephew\nhow many nephews have i got"
    ),
    Message("assistant", "Bruno: 1\nRemy: 1"),
    Message("user", "- mooring is 310 a year\n- 12 knots today\n- mooring now 365\nhow much did the mooring go up"),
    Message("assistant", "old mooring: 310\nnew mooring: 365"),
    Message("user", "- been to Fiji\n- i keep 6 hens\n- went to Malta with Ilse\nhow many islands have i visited"),
    Message("assistant", "Fiji: 1\nMalta: 1"),
)


@dataclass(frozen=True)
class Reckoning:
    result: str
    """A sentence that answers the question."""
    excerpts: tuple[Excerpt, ...]
    figure: str = ""
    """The number that a right answer holds, if it is a number that is asked for."""
    otherwise: str = ""
    """For an order of events, the sentence with the two the wrong way round."""


def reckon(gatherer: Gatherer, request: Request, evidence: Evidence) -> Reckoning | None:
    """None unless the request is for such a thing, and its items can be found."""
    kinds = request.kinds
    if not (request.asks_memory and evidence.excerpts):
        return None
    if kinds.of("elapsed", "order") >= _LIKELY:
        events = _events(gatherer, request.text)
        today = gatherer.now.date()
        return _elapsed(events, request.text, today) if kinds["elapsed"] > kinds["order"] else _order(events, today)
    if kinds.of("count", "sum", "difference") >= _LIKELY:
        kind = max(("count", "sum", "difference"), key=kinds.__getitem__)
        return _total(gatherer.home.models.chat(), request.text, evidence.excerpts, kind)
    return None


@dataclass(frozen=True)
class _Event:
    told: str
    """As Kith would say it, with no full stop."""
    day: date
    excerpt: Excerpt


def _events(gatherer: Gatherer, question: str) -> list[_Event]:
    """Those that the question names, earliest first. Empty if one of them was never told of."""
    models, events = gatherer.home.models, list[_Event]()
    sampling = Sampling(max_tokens=48, grammar='root ::= line ("\\n" line){0,2}\nline ::= [A-Z] [^\\n?]{4,100} "."')
    for told in filter(str.strip, models.chat().complete([*_EVENTS, Message("user", question)], sampling).splitlines()):
        if THIRD_PERSON.match(told) or 2 * len(term_set(question).intersection(keywords(told))) < len(keywords(told)):
            continue  # The model's own guess at the answer.
        taken = {event.excerpt.hit.id for event in events}
        found = [one for one in gatherer.best_for(told, _TRIED_FOR_AN_EVENT) if one.hit.id not in taken]
        entailed = [0.0] * len(found)
        if models.has("nli"):
            entailed = [verdict.entailment for verdict in models.nli().judge([(one.premise, told) for one in found])]
        fitting = [
            (share + one.relevance / 20, one)
            for share, one in zip(entailed, found, strict=True)
            if share >= _BORNE_OUT or one.relevance >= _PLAINLY_THAT
        ]
        if not fitting:
            return []
        best = max(fitting, key=lambda pair: pair[0])[1]
        day = dates.day_told_of(best.text, best.hit.said_at.date())
        events.append(_Event(sentence(second_person(told))[:-1], day, best))
    return sorted(events, key=lambda event: event.day)


def _elapsed(events: Sequence[_Event], question: str, today: date) -> Reckoning | None:
    if len(events) not in (1, 2):
        return None
    unit = found[1].lower() if (found := _UNIT.search(question)) else ""
    days = ((events[1].day if events[1:] else today) - events[0].day).days
    span = dates.duration(days, unit if days >= dates.UNIT_DAYS.get(unit, 0) / 2 else "")
    result = f"{events[0].told}. {events[1].told} {span} later." if events[1:] else f"{events[0].told} {span} ago."
    return Reckoning(result, tuple(event.excerpt for event in events), span.split()[0])


def _order(events: Sequence[_Event], today: date) -> Reckoning | None:
    if len({event.day for event in events}) < 2:
        return None

    def told(first: _Event, *later: _Event) -> str:
        rest = (f"{event.told} later, {dates.age(event.day, today)}." for event in later)
        return " ".join([f"{first.told} first, {dates.age(first.day, today)}.", *rest])

    swapped = [_Event(one.told, other.day, one.excerpt) for one, other in zip(events[::-1], events, strict=True)]
    return Reckoning(told(*events), tuple(event.excerpt for event in events), otherwise=told(*swapped))


def _total(chat: ChatModel, question: str, excerpts: Sequence[Excerpt], kind: str) -> Reckoning | None:
    items = _items(chat, question, sorted(excerpts, key=lambda one: one.hit.said_at), counting=kind == "count")
    if len(items) < 2 or (kind == "difference" and len(items) > 2) or len({":" in one for _, one, _ in items}) > 1:
        return None
    values = [_value(figure) for _, figure, _ in items]
    value = abs(values[0] - values[1]) if kind == "difference" else sum(values, Decimal())
    figure = "{}:{:02}".format(*divmod(int(value), 60)) if ":" in items[0][1] else plain(value)
    parts = listed([label if set(values) == {1} else f"{label} {its}" for label, its, _ in items])
    result = (
        f"The difference is {figure}: {parts}." if kind == "difference" else f"That makes {figure} in all: {parts}."
    )
    return Reckoning(result, tuple(dict.fromkeys(excerpt for _, _, excerpt in items)), figure)


def _items(
    chat: ChatModel, question: str, excerpts: Sequence[Excerpt], *, counting: bool
) -> list[tuple[str, str, Excerpt]]:
    """Each label and figure that the model picks, with the excerpt that bears it out. No figure is used twice."""
    unused = {excerpt: Counter(figures(excerpt.text)) for excerpt in excerpts}
    allowed = sorted({*(figure for found in unused.values() for figure in found), *["1"] * counting})
    allowed = [figure for figure in allowed if not (counting and ":" in figure)]  # A time is no number of things.
    if not allowed:
        return []
    item = f'item ::= [^\\n:]{{2,40}} ": " ({" | ".join(map(json.dumps, allowed))})'
    sampling = Sampling(max_tokens=64, grammar=f'root ::= item ("\\n" item){{0,7}}\n{item}')
    asked = Message("user", "\n".join([*(f"- {excerpt.text}" for excerpt in excerpts), question]))
    items = []
    for line in dict.fromkeys(chat.complete([*_ITEMS, asked], sampling).splitlines()):
        label, _, figure = line.strip("-* ").rpartition(": ")
        if figure not in allowed:
            continue
        by_words = sorted(excerpts, key=lambda one: -len(term_set(one.premise).intersection(keywords(label))))
        if counting and figure == "1" and not term_set(by_words[0].premise).isdisjoint(keywords(label)):
            items.append((label, figure, by_words[0]))
        elif source := next((one for one in by_words if unused[one][figure]), None):
            unused[source][figure] -= 1
            items.append((label, figure, source))
    return items


def _value(figure: str) -> Decimal:
    minutes, _, seconds = figure.rpartition(":")
    return Decimal(minutes or 0) * 60 + Decimal(seconds)
