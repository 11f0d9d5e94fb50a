"""DeepSeek's `conversations.json`: a tree like ChatGPT's, with the words in fragments."""

from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import NOT_WORDS, attachments, chosen_branch, label, mapping, sequence, words
from assistant.transfer.incoming import IncomingMessage, Origin, Role, Skip, Unreadable
from assistant.transfer.times import read_time

NAME = "DeepSeek"
_ROLES: dict[str, Role] = {"REQUEST": "user", "RESPONSE": "assistant"}


def recognises(item: dict[str, Any]) -> bool:
    nodes = item.get("mapping")
    if not isinstance(nodes, dict):
        return False
    messages = (node.get("message") for node in nodes.values() if isinstance(node, dict))
    return "inserted_at" in item or any(isinstance(message, dict) and "fragments" in message for message in messages)


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    origin = Origin(
        source="deepseek",
        key=label(item.get("id")),
        title=label(item.get("title")) or "",
        started_at=read_time(item.get("inserted_at")),
    )
    nodes = {id: mapping(node, "mapping") for id, node in item["mapping"].items()}
    messages = {id: mapping(node.get("message"), "message") for id, node in nodes.items()}
    times = {id: read_time(message.get("inserted_at")) for id, message in messages.items()}
    path, others = chosen_branch({id: label(node.get("parent")) for id, node in nodes.items()}, times, None)
    yield from (skip for id, skip in others.items() if messages[id])
    at = None
    for id in filter(messages.get, path):
        if "fragments" not in messages[id]:
            raise Unreadable("malformed", "a message has no `fragments`; export it from DeepSeek again")
        # A request and its reply are stamped together, and not always in that order.
        at = max(filter(None, (at, times[id])), key=lambda time: time.timestamp(), default=None)
        fragments = [mapping(one, "fragments") for one in sequence(messages[id]["fragments"], "fragments")]
        yield from attachments(messages[id], "files")
        yield from (NOT_WORDS for one in fragments if str(one.get("type")) not in _ROLES)
        for kind, role in _ROLES.items():
            if said := [one.get("content") for one in fragments if one.get("type") == kind]:
                yield IncomingMessage(origin=origin, role=role, text=words(said), at=at, id=id)
