"""What a tombstone keeps out."""

from collections.abc import Mapping
from datetime import datetime

from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Record, Refinement, Tombstone, Turn, derived_id
from assistant.core.tasks import ListItem


def tombstone(target: str, forgotten_at: datetime) -> Tombstone:
    return Tombstone(id=derived_id("tombstone", target), target=target, forgotten_at=forgotten_at)


def buried(record: Record, stones: Mapping[str, Tombstone]) -> bool:
    """Whether the record was forgotten. `stones` are by target.

    Some ids can be used again, as when a deleted conversation goes on in a second terminal. What was made under
    such an id after the forgetting stands.
    """
    if isinstance(record, Turn) and record.id not in stones:
        stone = stones.get(record.conversation)
        return stone is not None and record.said_at <= stone.forgotten_at
    if (stone := stones.get(record.id)) is None or isinstance(record, Tombstone):
        return False
    if isinstance(record, Conversation | Refinement | ListItem):
        return record.moment <= stone.forgotten_at
    return not isinstance(record, ProfileLine) or record.updated_at <= stone.forgotten_at
