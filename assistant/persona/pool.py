"""Facts filed by what they claim, so that finding a new one's rivals takes no pass over them all."""

import heapq
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from assistant.core.records import Fact
from assistant.persona.language.claim import Claim

Key = Literal["word", "topic", "attribute", "all"]


class Filed(NamedTuple):
    order: tuple[float, str]
    fact: Fact
    claim: Claim


_ORDER = attrgetter("order")


class Pool:
    """Not for two threads at once."""

    def __init__(self) -> None:
        self.by_id: dict[str, Filed] = {}
        self._oldest_first: dict[tuple[Key, str], list[Filed]] = defaultdict(list)

    def update(self, facts: Iterable[Fact], claim_of: Callable[[Fact], Claim]) -> None:
        """Hold exactly these facts. Only those that are new or changed are read."""
        wanted = {fact.id: fact for fact in facts}
        for gone in [filed for id, filed in self.by_id.items() if wanted.get(id) is not filed.fact]:
            del self.by_id[gone.fact.id]
            for place in _places(gone.claim):
                del self._oldest_first[place][bisect_left(self._oldest_first[place], gone.order, key=_ORDER)]
        new = [wanted[id] for id in wanted.keys() - self.by_id.keys()]
        for filed in sorted((Filed((f.said_at.timestamp(), f.id), f, claim_of(f)) for f in new), key=_ORDER):
            self.by_id[filed.fact.id] = filed
            for place in _places(filed.claim):
                insort(self._oldest_first[place], filed, key=_ORDER)

    def newest_first(self, key: Key = "all", values: Iterable[str] = ("",)) -> Iterator[Filed]:
        """The facts with any of the values. One that has several comes once for each."""
        lists = (reversed(self._oldest_first.get((key, value), ())) for value in values)
        return heapq.merge(*lists, key=_ORDER, reverse=True)

    def count(self, word: str) -> int:
        return len(self._oldest_first.get(("word", word), ()))


def _places(claim: Claim) -> Iterator[tuple[Key, str]]:
    yield "all", ""
    yield from (("word", word) for word in claim.words)
    yield from (("topic", topic) for topic in claim.topics)
    if claim.attribute:
        yield "attribute", claim.attribute
