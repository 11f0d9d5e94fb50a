"""Allergies, diets and conditions: whose bear on a request, and whether a suggestion goes against one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.chat.excerpt import Excerpt
from assistant.core.events import Hit, HitKind
from assistant.core.models import Message, Sampling
from assistant.core.records import USER, Fact, Tombstone, Turn
from assistant.core.text import shorten
from assistant.dialogue.request import Request
from assistant.language.sentences import sentences
from assistant.language.terms import keywords, term_set
from assistant.memory.home import Home
from assistant.persona.people import known_people, mentioned
from assistant.persona.profile import read_profile

_MAY_WANT_ADVICE = 0.25
_MOST_LIMITS = 4
# Turns that no job has read yet are looked through for a limit, this many and this long.
_UNREAD_TURNS, _UNREAD_CHARS, _TELLS_A_LIMIT = 40, 240, 0.6
_ABOUT_FOOD, _CONTAINS, _PLAINLY_CONTAINS, _FREE_OF = 0.45, 0.8, 0.9, 0.8
_FOR_OTHERS = 0.7

_RULED_OUT = (
    Message(
        "system", "Name what the person must avoid: the thing itself, then the commonest dishes or things with it."
    ),
    Message("user", "My nephew is allergic to lupin."),
    Message("assistant", "food: lupin, lupini beans, lupin flour"),
    Message("user", "I have a bad knee."),
    Message("assistant", "other: running, jumping, squats"),
    Message("user", "I gave up caffeine."),
    Message("assistant", "food: caffeine, coffee, espresso, black tea, cola"),
    Message("user", "My aunt has glaucoma."),
    Message("assistant", "nothing"),
    Message("user", "cant touch anything with corn in it"),
    Message("assistant", "food: corn, polenta, tortilla, popcorn, nachos"),
)
_A_LIST = Sampling(
    max_tokens=28,
    stop=("\n",),
    grammar='root ::= "nothing" | ("food: " | "other: ") thing (", " thing){0,5}\nthing ::= [a-z -]{2,24}',
)


@dataclass(frozen=True)
class Breach:
    sentence: str
    thing: str
    limit: Excerpt


def asks_advice(request: Request) -> bool:
    return request.kinds["advice"] >= _MAY_WANT_ADVICE


def limits_for(home: Home, request: str, recent: Sequence[Turn], now: datetime) -> list[Excerpt]:
    """Those of the people whom a request names, or else the user's own; the nearest to it first."""
    named, limits = {person.id for person in mentioned(known_people(home), request)}, _limits(home, recent, now)
    theirs = [one for one in limits if one.facts and one.facts[0].person in named]
    own = [one for one in limits if not (one.facts and one.facts[0].person)]
    others = [one for one in limits if one not in own]
    if not theirs and others and _is_for_others(home, request):
        # "The kids", or someone whom Kith can't place: better one limit too many.
        theirs = others + own
    chosen = theirs or own
    if len(chosen) > _MOST_LIMITS and home.models.has("reranker"):
        scores = dict(zip(chosen, home.models.reranker().score(request, [one.text for one in chosen]), strict=True))
        chosen.sort(key=lambda one: (bool(one.facts) and one.facts[0].topic not in ("allergy", "diet"), -scores[one]))
    return chosen[:_MOST_LIMITS]


def _is_for_others(home: Home, request: str) -> bool:
    if not home.models.has("nli"):
        return True
    asked = [
        (request, one) for one in ("This is for a child.", "This is for a relative.", "This is for several people.")
    ]
    return any(verdict.entailment >= _FOR_OTHERS for verdict in home.models.nli().judge(asked))


def _is_a_limit(fact: Fact) -> bool:
    return fact.category == "limit"


def _limits(home: Home, recent: Sequence[Turn], now: datetime) -> list[Excerpt]:
    """From the facts, the lines that the user wrote into the profile, and what has been said since the last job."""
    facts = home.store.having(Fact, _is_a_limit)
    held = sorted((f for f in facts if f.speaker == USER and f.holds_at(now)), key=lambda f: f.said_at, reverse=True)
    found = [Excerpt(_hit(fact.id, "fact", fact.text, fact.said_at), fact.text, facts=(fact,)) for fact in held]
    for line in read_profile(home, "constraints").lines:
        if line.edited or {fact.id for fact in held}.isdisjoint(line.facts):
            found.append(Excerpt(_hit(line.id, "fact", line.text, line.updated_at), line.text))
    waiting = home.store.get_many(Turn, home.store.waiting("extract")[:_UNREAD_TURNS]).values()
    turns = {one.id: one for one in (*waiting, *recent[-_UNREAD_TURNS:]) if "extract" in one.pending}
    unread = [one for one in turns.values() if one.speaker == USER and len(one.text) <= _UNREAD_CHARS]
    for turn, topics in zip(unread, home.models.classify("facts", [one.text for one in unread]), strict=True):
        if (
            topics.of("allergy", "diet") >= _TELLS_A_LIMIT
            and home.models.classify("messages", [turn.text])[0].best == "news"
        ):
            found.append(Excerpt(_hit(turn.id, "turn", turn.text, turn.said_at), shorten(turn.text, _UNREAD_CHARS)))
    return found


def _hit(id: str, kind: HitKind, text: str, said_at: datetime) -> Hit:
    return Hit(id=id, kind=kind, text=text, said_at=said_at, score=0, speaker=USER)


def breaches(home: Home, reply: str, limits: Sequence[Excerpt]) -> list[Breach]:
    """The model says what a limit rules out, and NLI whether a sentence really offers that."""
    found = (_breach(home, said, limit) for said in sentences(reply) for limit in limits if len(keywords(said)) > 0)
    return list(filter(None, found))


def _breach(home: Home, said: str, limit: Excerpt) -> Breach | None:
    food, things = _ruled_out(home, limit.text)
    named = [thing for thing in things if term_set(thing) <= term_set(said)]
    if not (things and home.models.has("nli")):
        return Breach(said, named[0], limit) if named else None

    def entails(claim: str) -> float:
        return home.models.nli().judge([(said, claim)])[0].entailment

    thing = next((thing for thing in named if entails(f"The suggestion contains {thing}.") >= _CONTAINS), None)
    if thing is None and food and not named and entails(f"The suggestion contains {things[0]}.") >= _PLAINLY_CONTAINS:
        thing = things[0]
    if thing is None or (food and entails("This is about food or drink.") < _ABOUT_FOOD):
        return None
    harmless = thing != things[0] and entails(f"The suggestion is free of {things[0]}.") >= _FREE_OF
    return None if harmless else Breach(said, thing, limit)


def _ruled_out(home: Home, limit: str) -> tuple[bool, list[str]]:
    """Whether a limit is about food, and the things that it rules out. Kept until something is forgotten."""

    def ask() -> str:
        return home.models.chat().complete([*_RULED_OUT, Message("user", limit)], _A_LIST)

    kind, _, things = home.store.derived(("ruled out", limit), (Tombstone,), ask).lower().partition(":")
    return kind.strip() == "food", [thing for part in things.split(",") if (thing := part.strip(" ."))]
