"""Forgetting."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.records import Fact, Record, Turn, new_id
from assistant.memory.home import Home
from assistant.memory.tombstones import tombstone


@dataclass(frozen=True)
class Erasure:
    records: tuple[Record, ...]


def plan(home: Home, ids: Sequence[str] = (), matching: str | None = None, conversation: str | None = None) -> Erasure:
    found = list(home.store.get_many(Record, [*ids, conversation or ""]).values())
    found += home.store.turns(conversation) if conversation else []
    if matching:
        found += [r for r in (*home.store.all(Turn), *home.store.all(Fact)) if matching.lower() in r.text.lower()]
    return Erasure(tuple(found))


def erase(home: Home, planned: Erasure) -> None:
    ids = [record.id for record in planned.records]
    home.store.write([tombstone(id, home.now()) for id in ids], delete=ids)
    home.store.mark("erased", new_id())


def resume(home: Home) -> None:
    """Finish an erasure that was cut short."""
