"""Choosing the few facts that a new one is compared with. Comparing all pairs would take hours."""

from collections.abc import Callable, Iterable
from itertools import islice

from assistant.core.records import Fact
from assistant.language.terms import keywords
from assistant.memory.home import Home

# No one route finds enough: "I retired" shares no word with "I'm a nurse", and may answer another question.
_BY_QUESTION, _BY_TOPIC, _BY_WORDS, _BY_MEANING = 1, 2, 2, 1
MOST_NOMINEES = _BY_QUESTION + _BY_TOPIC + _BY_WORDS + _BY_MEANING
# Most of the best matches are other people's facts and history, which are then left out.
_SEARCHED = 80


def nominees(home: Home, fact: Fact, allowed: Callable[[Fact], bool]) -> list[Fact]:
    """At most `MOST_NOMINEES` facts that may contradict one, however many there are."""
    matches = home.index.by_kind["fact"].matching(keywords(fact.text), _SEARCHED)
    by_words = _facts(home, (passage.id for passage, _ in matches if passage.role == "fact"))
    near = _nearest(home, fact.text)
    filed = home.store.grouped(Fact, _topic, [(fact.person, fact.topic)], last=_SEARCHED)
    filed.sort(key=lambda other: (other.said_at, other.id), reverse=True)
    on_topic = [other for other in near if other.topic == fact.topic] + filed
    routes = (
        (_BY_QUESTION, _nearest(home, fact.question) if fact.question else []),
        (_BY_TOPIC, [other for other in on_topic if other.person == fact.person]),
        (_BY_WORDS, by_words),
        (_BY_MEANING, [other for other in near if other.person == fact.person]),
    )
    chosen: dict[str, Fact] = {}
    for places, candidates in routes:
        for other in islice((other for other in candidates if other.id not in chosen and allowed(other)), places):
            chosen[other.id] = other
    return list(chosen.values())


def _nearest(home: Home, text: str) -> list[Fact]:
    if not (embedder := home.index.embedder(home.models)):
        return []
    tables = home.index.by_kind["fact"]
    scores = tables.nearest(embedder.embed_queries([text])[0], _SEARCHED)
    return _facts(home, (passage.id for passage in sorted(tables.fetch("key", scores), key=lambda p: -scores[p.key])))


def _facts(home: Home, ids: Iterable[str]) -> list[Fact]:
    return list(home.store.get_many(Fact, ids).values())


def _topic(fact: Fact) -> list[tuple[str, str]]:
    return [(fact.person, fact.topic)] * (fact.status == "current")
