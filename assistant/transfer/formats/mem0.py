"""mem0's memories, one statement each."""

from collections.abc import Iterator
from typing import Any

from assistant.core.records import ASSISTANT, USER
from assistant.transfer.formats.fields import label, words
from assistant.transfer.incoming import IncomingMessage, Origin
from assistant.transfer.times import read_time

NAME = "mem0"
_MEMORIES = Origin(source="mem0", title="Memories from mem0")


def recognises(item: dict[str, Any]) -> bool:
    return isinstance(item.get("memory"), str)


def read(item: dict[str, Any]) -> Iterator[IncomingMessage]:
    whose = str(item.get("attributed_to") or item.get("role")).lower()
    yield IncomingMessage(
        origin=_MEMORIES,
        role="note",
        text=words(item["memory"]),
        # mem0 rewrites a memory in place, so its words date from the last change.
        at=read_time(item.get("updated_at") or item.get("created_at")),
        speaker=ASSISTANT if whose == ASSISTANT else USER,
        id=label(item.get("id")),
    )
