"""Choosing the few facts that a new one is compared with. Comparing all pairs would take hours."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from assistant.core.records import Fact
from assistant.memory.home import Home
from assistant.persona.language.change import ENDS
from assistant.persona.language.claim import Claim
from assistant.persona.pool import Filed, Pool

# No one route finds enough: neighbours miss "I'm a nurse" for "I retired", and topics miss whatever no list names.
_BY_ATTRIBUTE = 3
_BY_TOPIC = 3
_BY_WORDS = 3
_BY_MEANING = 3
MOST_NOMINEES = _BY_ATTRIBUTE + _BY_TOPIC + _BY_WORDS + _BY_MEANING
# Most of the nearest vectors belong to inferences, other people's facts and history, which are then left out.
_NEIGHBOURS_SEARCHED = 80


class Nominator:
    """Nominates from a pool of facts, at most `MOST_NOMINEES` whatever its size."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._searched: dict[str, list[str]] = {}

    def nominees(self, claim: Claim, pool: Pool, allowed: Callable[[Fact], bool]) -> list[Fact]:
        """The facts most likely to contradict `claim`, likeliest first."""

        def eligible(candidates: Iterable[Filed]) -> Iterator[Fact]:
            # These tests are too slow for the whole pool, so each route applies them only until it is full.
            return (other.fact for other in candidates if _comparable(claim, other.claim) and allowed(other.fact))

        if next(eligible(pool.newest_first()), None) is None:
            return []
        near = [pool.by_id[id] for id in self._neighbours(claim) if id in pool.by_id]
        routes: Sequence[tuple[int, Iterable[Filed]]] = (
            (_BY_ATTRIBUTE, _same_attribute(claim, near, pool)),
            (_BY_WORDS, _by_rare_words(claim, near, pool)),
            (_BY_TOPIC, _same_topic(claim, near, pool)),
            (_BY_MEANING, chain(near, pool.newest_first())),
        )
        chosen: dict[str, Fact] = {}
        for places, candidates in routes:
            for other in islice((other for other in eligible(candidates) if other.id not in chosen), places):
                chosen[other.id] = other
        return list(chosen.values())

    def _neighbours(self, claim: Claim) -> list[str]:
        embedder = self._home.index.embedder(self._home.models)
        if embedder and claim.state not in self._searched:
            shelf = self._home.index.shelves["fact"]
            scores = shelf.nearest(embedder.embed_queries([claim.state])[0], _NEIGHBOURS_SEARCHED)
            found = sorted(shelf.fetch("key", scores), key=lambda passage: -scores[passage.key])
            self._searched[claim.state] = [passage.id for passage in found]
        return self._searched.get(claim.state, [])


def _same_attribute(claim: Claim, near: Sequence[Filed], pool: Pool) -> Iterator[Filed]:
    if claim.attribute:
        yield from (other for other in near if other.claim.attribute == claim.attribute)
        yield from pool.newest_first("attribute", [claim.attribute])


def _same_topic(claim: Claim, near: Sequence[Filed], pool: Pool) -> Iterator[Filed]:
    yield from (other for other in near if claim.topics & other.claim.topics)
    yield from pool.newest_first("topic", claim.topics)


def _by_rare_words(claim: Claim, near: Sequence[Filed], pool: Pool) -> list[Filed]:
    """Among equals, the nearest in meaning come first, and then the newest."""
    rarity = {word: math.log(1 + len(pool.by_id) / count) for word in claim.words if (count := pool.count(word))}
    sharing = chain((other for other in near if claim.words & other.claim.words), pool.newest_first("word", rarity))
    once = {other.fact.id: other for other in sharing}.values()
    return sorted(once, key=lambda other: -math.fsum(rarity[word] for word in claim.words & other.claim.words))


def _comparable(one: Claim, other: Claim) -> bool:
    """Facts about different people can't conflict, unless one speaks of the other's subject. Nor can two events."""
    if one.event and other.event and not (ENDS.search(one.text) or ENDS.search(other.text)):
        return False
    named = (one.kind and one.kind in other.attribute) or (other.kind and other.kind in one.attribute)
    return one.shares_subject(other) or one.mentions(other) or other.mentions(one) or bool(named)
