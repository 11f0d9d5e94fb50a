"""Choosing the few facts that a new one is compared with. Comparing all pairs would take hours."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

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


class Nominator:
    """Nominates from a pool of facts, at most `MOST_NOMINEES` whatever its size."""

    def __init__(self, home: Home, pool: Iterable[Fact], claim_of: Callable[[Fact], Claim]) -> None:
        self._home = home
        self._claim_of = claim_of
        self._pool = [(fact, claim_of(fact)) for fact in sorted(pool, key=lambda f: (f.said_at, f.id), reverse=True)]
        counts = Counter(word for _, claim in self._pool for word in claim.words)
        self._rarity = {word: math.log(1 + len(self._pool) / count) for word, count in counts.items()}

    def nominees(self, fact: Fact, allowed: Callable[[Fact], bool]) -> list[Fact]:
        """The facts most likely to contradict `fact`, likeliest first."""
        claim = self._claim_of(fact)
        pool = [(other, its) for other, its in self._pool if _comparable(claim, its) and allowed(other)]
        if not pool:
            return []
        rank = {id: place for place, id in enumerate(self._neighbours(claim))}
        pool.sort(key=lambda pair: rank.get(pair[0].id, len(rank)))
        shared = {other.id: sum(self._rarity[word] for word in claim.words & its.words) for other, its in pool}
        routes: Sequence[tuple[int, Iterable[Fact]]] = (
            (_BY_ATTRIBUTE, (other for other, its in pool if claim.attribute and its.attribute == claim.attribute)),
            (_BY_WORDS, sorted((other for other, _ in pool if shared[other.id]), key=lambda other: -shared[other.id])),
            (_BY_TOPIC, (other for other, its in pool if claim.topics & its.topics)),
            (_BY_MEANING, (other for other, _ in pool)),
        )
        chosen: dict[str, Fact] = {}
        for places, candidates in routes:
            chosen |= {other.id: other for other in [other for other in candidates if other.id not in chosen][:places]}
        return list(chosen.values())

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
