"""The message list: `role` and `content`, with optional `at`, `conversation`, `id` and `name`."""

from collections.abc import Callable, Iterator
from typing import Any

from assistant.core.records import ASSISTANT, USER
from assistant.core.text import shorten
from assistant.transfer.formats.fields import label, not_words, words
from assistant.transfer.incoming import IncomingMessage, Origin, Role, Skip, Unreadable
from assistant.transfer.times import AmbiguousDate, read_time

NAME = "message list"
NOT_DIALOGUE = Skip("system, tool or hidden message", fault=False)
ROLES: dict[str, Role] = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "bot", "model"), "assistant"),
}
_MACHINERY = ("system", "developer", "tool", "function")
_TIME_KEYS = ("at", "timestamp", "created_at", "time", "date")


def tidy_keys(item: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in item.items()}


def recognises(item: dict[str, Any]) -> bool:
    keys = tidy_keys(item).keys()
    return "role" in keys or ("content" in keys and "uuid" not in keys)


def time_of(item: dict[str, Any]) -> Any:
    return next((item[key] for key in _TIME_KEYS if key in item), None)


def read(item: dict[str, Any], day_first: Callable[[], bool | None]) -> Iterator[IncomingMessage | Skip]:
    """`day_first` searches the rest of the file for the order of day and month."""
    item = tidy_keys(item)
    role = (label(item.get("role")) or "").lower()
    if role in _MACHINERY:
        yield NOT_DIALOGUE
        return
    if role not in ROLES:
        given = f"“{shorten(role, 30)}”" if role else "none is given"
        raise Unreadable("unknown role", f"{given}; use user or assistant, and put a speaker in `name`")
    if "content" not in item:
        raise Unreadable("no `content`")
    try:
        at = read_time(time_of(item))
    except AmbiguousDate:
        at = read_time(time_of(item), day_first())
    name = label(item.get("name")) or ""
    yield from not_words(item["content"])
    yield IncomingMessage(
        origin=Origin(source="messages", key=label(item.get("conversation", item.get("conversation_id")))),
        role=ROLES[role],
        text=words(item["content"]),
        at=at,
        speaker=name.lower() if name.lower() in (USER, ASSISTANT) else name,
        id=label(item.get("id")),
    )
