"""Finding the turns, facts and documents that bear on a query."""

from collections.abc import Iterable
from datetime import datetime

from assistant.core.errors import InputError
from assistant.core.events import Hit, HitKind
from assistant.core.records import Fact
from assistant.core.text import storable
from assistant.memory.home import Home
from assistant.memory.terms import keywords, terms

_DEPTH = 100
_RANK_OFFSET = 20


def recall(
    home: Home, query: str, *, k: int = 10, kinds: Iterable[HitKind] | None = None, now: datetime | None = None
) -> list[Hit]:
    """The `k` best matches, best first."""
    query, now = storable(query), now or home.now()
    if not query.strip():
        raise InputError("There is nothing to recall: the query is empty.")
    home.index.heal()
    embedder = home.index.embedder(home.models)
    hits: dict[str, Hit] = {}
    for kind in kinds or home.index.shelves:
        shelf = home.index.shelves[kind]
        by_word = [p.key for p, _ in shelf.matching(keywords(query) or terms(query).split(), _DEPTH)]
        by_vector = list(shelf.nearest(embedder.embed_queries([query])[0], _DEPTH)) if embedder else []
        for p in shelf.fetch("key", by_word + by_vector):
            if kind == "fact" and not ((fact := home.store.get(Fact, p.id)) and fact.holds_at(now)):
                continue
            score = sum(1 / (_RANK_OFFSET + keys.index(p.key)) for keys in (by_word, by_vector) if p.key in keys)
            if p.id not in hits or hits[p.id].score < score:
                hits[p.id] = Hit(
                    id=p.id, kind=kind, text=p.text, said_at=p.said_at, score=score, speaker=p.speaker,
                    conversation=p.conversation, external_id=p.external_id,
                    external_conversation=p.external_conversation,
                )  # fmt: skip
    return sorted(hits.values(), key=lambda hit: -hit.score)[:k]
