"""Open WebUI's exported chats, wrapped in `{"chat": ...}` or bare."""

from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import (
    NOT_WORDS,
    attachments,
    chosen_branch,
    label,
    mapping,
    not_words,
    sequence,
    without_thinking,
    words,
)
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.incoming import IncomingMessage, Origin, Skip
from assistant.transfer.times import read_time

NAME = "Open WebUI"


def recognises(item: dict[str, Any]) -> bool:
    return "chat" in item or isinstance(item.get("history"), dict) or {"models", "messages"} <= item.keys()


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    chat = mapping(item.get("chat", item), "chat")
    origin = Origin(
        source="openwebui",
        key=label(item.get("id") or chat.get("id")),
        title=label(item.get("title") or chat.get("title")) or "",
        started_at=read_time(item.get("created_at") or chat.get("timestamp")),
    )
    history = mapping(chat.get("history"), "history")
    tree = {id: mapping(message, "messages") for id, message in mapping(history.get("messages"), "messages").items()}
    times = {id: read_time(message.get("timestamp")) for id, message in tree.items()}
    parents = {id: label(message.get("parentId")) for id, message in tree.items()}
    path, others = chosen_branch(parents, times, label(history.get("currentId")))
    yield from others.values()
    for found in [tree[id] for id in path] or sequence(chat.get("messages"), "messages"):
        message = mapping(found, "messages")
        if role := ROLES.get(str(message.get("role")).lower()):
            at = read_time(message.get("timestamp"))
            text, left_out = _text(message, role)
            yield from (*left_out, *not_words(message.get("content")), *attachments(message, "files"))
            yield IncomingMessage(origin=origin, role=role, text=text, at=at, id=label(message.get("id")))
        else:
            yield NOT_DIALOGUE


def _text(message: dict[str, Any], role: str) -> tuple[str, list[Skip]]:
    text = words(message.get("content"))
    if role == "user":
        return text, []
    outputs = [mapping(output, "output") for output in sequence(message.get("output"), "output")]
    said = [output.get("content") for output in outputs if output.get("type") == "message"]
    text, thinking = without_thinking(text)
    return text or words(said), thinking or [NOT_WORDS] * (len(outputs) - len(said))
