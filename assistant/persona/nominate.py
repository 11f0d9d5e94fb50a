"""Choosing the few facts that a new one is compared with. Comparing all pairs would take hours."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter

from assistant.core.records import Fact
from assistant.memory.home import Home
from assistant.persona.language.change import ENDS
from assistant.persona.language.claim import Claim

# No one route finds enough: neighbours miss "I'm a nurse" for "I retired", and topics miss whatever no list names.
_BY_ATTRIBUTE = 3
_BY_TOPIC = 3
_BY_WORDS = 3
_BY_MEANING = 3
MOST_NOMINEES = _BY_ATTRIBUTE + _BY_TOPIC + _BY_WORDS + _BY_MEANING
# Most of the nearest vectors belong to inferences, other people's facts and history, which are then left out.
_NEIGHBOURS_SEARCHED = 80

_Known = tuple[Fact, Claim]


class Nominator:
    """Nominates from a pool of facts, at most `MOST_NOMINEES` whatever its size."""

    def __init__(self, home: Home, pool: Iterable[Fact], claim_of: Callable[[Fact], Claim]) -> None:
        self._home = home
        self._claim_of = claim_of
        newest_first = sorted(pool, key=attrgetter("said_at", "id"), reverse=True)
        self._pool = {fact.id: (fact, claim_of(fact)) for fact in newest_first}

    def nominees(self, fact: Fact, allowed: Callable[[Fact], bool]) -> list[Fact]:
        """The facts most likely to contradict `fact`, likeliest first."""
        claim = self._claim_of(fact)

        def eligible(candidates: Iterable[_Known]) -> Iterator[Fact]:
            # These tests are too slow for the whole pool, so each route applies them only until it is full.
            return (other for other, its in candidates if _comparable(claim, its) and allowed(other))

        if next(eligible(self._pool.values()), None) is None:
            return []
        pool = [*(self._pool[id] for id in self._neighbours(claim) if id in self._pool), *self._pool.values()]
        routes: Sequence[tuple[int, Iterable[_Known]]] = (
            (
                _BY_ATTRIBUTE,
                (known for known in pool if known[1].attribute == claim.attribute) if claim.attribute else (),
            ),
            (_BY_WORDS, self._by_rare_words(claim, pool)),
            (_BY_TOPIC, (known for known in pool if claim.topics & known[1].topics) if claim.topics else ()),
            (_BY_MEANING, pool),
        )
        chosen: dict[str, Fact] = {}
        for places, candidates in routes:
            for other in islice((other for other in eligible(candidates) if other.id not in chosen), places):
                chosen[other.id] = other
        return list(chosen.values())

    def _by_rare_words(self, claim: Claim, pool: Sequence[_Known]) -> list[_Known]:
        sharing = {known[0].id: known for known in pool if not claim.words.isdisjoint(known[1].words)}.values()
        counts = Counter(word for _, its in sharing for word in claim.words & its.words)
        rarity = {word: math.log(1 + len(self._pool) / count) for word, count in counts.items()}
        return sorted(sharing, key=lambda known: -sum(rarity[word] for word in claim.words & known[1].words))

    def _neighbours(self, claim: Claim) -> list[str]:
        embedder = self._home.index.embedder(self._home.models)
        if embedder is None:
            return []
        shelf = self._home.index.shelves["fact"]
        scores = shelf.nearest(embedder.embed_queries([claim.state])[0], _NEIGHBOURS_SEARCHED)
        return [passage.id for passage in sorted(shelf.fetch("key", scores), key=lambda found: -scores[found.key])]


def _comparable(one: Claim, other: Claim) -> bool:
    """Facts about different people can't conflict, unless one speaks of the other's subject. Nor can two events."""
    if one.event and other.event and not (ENDS.search(one.text) or ENDS.search(other.text)):
        return False
    named = (one.kind and one.kind in other.attribute) or (other.kind and other.kind in one.attribute)
    return one.shares_subject(other) or one.mentions(other) or other.mentions(one) or bool(named)
