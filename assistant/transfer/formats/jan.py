"""Jan's threads: a folder for each, with `messages.jsonl` and `thread.json`."""

from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import attachments, label, not_words, without_thinking, words
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.incoming import IncomingMessage, Origin, Skip
from assistant.transfer.times import read_time

NAME = "Jan"
_THREAD = Skip("thread's title and settings, whose words are in messages.jsonl", fault=False)


def recognises(item: dict[str, Any]) -> bool:
    """A message list may have a `thread_id` too, and has its words as plain text."""
    blocks = item["content"] if isinstance(item.get("content"), list) else []
    wrapped = any(isinstance(block, dict) and isinstance(block.get("text"), dict) for block in blocks)
    return item.get("object") == "thread" or ("thread_id" in item and (wrapped or _is_bare(item)))


def _is_bare(item: dict[str, Any]) -> bool:
    return item.get("object") == "thread.message" and not words(item.get("content"))


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    if item.get("object") == "thread":
        yield _THREAD
    elif role := ROLES.get(str(item.get("role")).lower()):
        blocks = [_unwrapped(block) for block in item["content"]] if isinstance(item.get("content"), list) else []
        text, thinking = without_thinking(words(blocks)) if role == "assistant" else (words(blocks), [])
        yield from (*thinking, *not_words(blocks), *attachments(item, "attachments"))
        yield IncomingMessage(
            origin=Origin(source="jan", key=label(item["thread_id"])),
            role=role,
            text=text,
            at=read_time(item.get("created_at") or item.get("created")),
            id=label(item.get("id")),
        )
    else:
        yield NOT_DIALOGUE


def _unwrapped(block: Any) -> Any:
    wrapped = isinstance(block, dict) and isinstance(block.get("text"), dict)
    return block | {"text": block["text"].get("value")} if wrapped else block
