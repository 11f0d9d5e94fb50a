"""Claude's `conversations.json` and `memories.json`."""

from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import chosen_branch, label, mapping, sequence, words
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.formats.notes import notes
from assistant.transfer.incoming import Message, Origin, Skip
from assistant.transfer.times import read_time

NAME = "Claude"
_MEMORIES = Origin(source="claude", title="Memories from Claude")


def recognises(item: dict[str, Any]) -> bool:
    return bool({"chat_messages", "conversations_memory", "project_memories"} & item.keys())


def read(item: dict[str, Any]) -> Iterator[Message | Skip]:
    if "chat_messages" in item:
        yield from _conversation(item)
        return
    projects = item.get("project_memories")
    for memory in (item.get("conversations_memory"), *(projects.values() if isinstance(projects, dict) else ())):
        yield from notes(words(memory), _MEMORIES)


def _conversation(item: dict[str, Any]) -> Iterator[Message | Skip]:
    origin = Origin(
        source="claude",
        key=label(item.get("uuid")),
        title=label(item.get("name")) or "",
        started_at=read_time(item.get("created_at")),
    )
    listed = [mapping(message, "chat_messages") for message in sequence(item["chat_messages"], "chat_messages")]
    messages = {label(message.get("uuid")) or str(index): message for index, message in enumerate(listed)}
    # Older exports name no parents: there each message follows the one before.
    parents = {
        id: label(message.get("parent_message_uuid")) or previous
        for previous, (id, message) in zip([None, *messages], messages.items(), strict=False)
    }
    if len(set(parents.values())) == len(parents):
        parents = _without_gaps(parents)
    times = {id: read_time(message.get("created_at")) for id, message in messages.items()}
    path, others = chosen_branch(parents, times, label(item.get("current_leaf_message_uuid")))
    yield from others.values()
    for id in path:
        message = messages[id]
        if role := ROLES.get(str(message.get("sender")).lower()):
            # Where there are blocks, `text` also holds the thinking, and placeholders for tools.
            blocks = message.get("content")
            thinks = isinstance(blocks, list) and any(isinstance(b, dict) and b.get("type") != "text" for b in blocks)
            text = words(blocks) or ("" if thinks and role == "assistant" else words(message.get("text")))
            yield Message(origin=origin, role=role, text=text, at=times[id], id=label(message.get("uuid")))
        else:
            yield NOT_DIALOGUE


def _without_gaps(parents: dict[str, str | None]) -> dict[str, str | None]:
    """With no branch anywhere, a parent that is missing from the export is a gap, not a second beginning."""
    return {
        id: parent if parent in parents else previous
        for previous, (id, parent) in zip([None, *parents], parents.items(), strict=False)
    }
