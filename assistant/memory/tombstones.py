"""What a tombstone keeps out."""

from collections.abc import Mapping
from datetime import datetime

from assistant.core.records import Fact, Record, Tombstone, Turn, derived_id


def tombstone(target: str, forgotten_at: datetime) -> Tombstone:
    return Tombstone(id=derived_id("tombstone", target), target=target, forgotten_at=forgotten_at)


def buried(record: Record, stones: Mapping[str, Tombstone]) -> bool:
    """Whether the record was forgotten. `stones` are by target.

    A turn or a fact never returns. Other ids can be used again, as when a deleted conversation goes on in a second
    terminal, so what was made after the forgetting stands.
    """
    if isinstance(record, Turn):
        stone = stones.get(record.conversation)
        return record.id in stones or (stone is not None and record.said_at <= stone.forgotten_at)
    if (stone := stones.get(record.id)) is None:
        return False
    made_at = record.moment or getattr(record, "updated_at", None)
    return isinstance(record, Fact) or made_at is None or made_at <= stone.forgotten_at
