"""LM Studio's `.conversation.json` files, in which each message has versions, and a reply has steps."""

from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import (
    NOT_WORDS,
    OTHER_BRANCH,
    label,
    mapping,
    not_words,
    sequence,
    without_thinking,
    words,
)
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.incoming import IncomingMessage, Origin, Skip, Unreadable
from assistant.transfer.times import read_time

NAME = "LM Studio"


def recognises(item: dict[str, Any]) -> bool:
    listed = item.get("messages")
    if not isinstance(listed, list):
        return False
    return any(isinstance(one, dict) and "versions" in one for one in listed) or (not listed and "createdAt" in item)


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    """Only the conversation has a time."""
    origin = Origin(
        source="lmstudio",
        key=label(item.get("id") or item.get("createdAt")),
        title=label(item.get("name") or item.get("title")) or "",
        started_at=read_time(item.get("createdAt")),
    )
    yield from [NOT_DIALOGUE] * bool(item.get("systemPrompt"))
    for message in (mapping(one, "messages") for one in item["messages"]):
        versions = {str(number): one for number, one in enumerate(sequence(message.get("versions"), "versions"))}
        chosen = label(message.get("currentlySelected")) or str(len(versions) - 1)
        if chosen not in versions:
            raise Unreadable("malformed", "`currentlySelected` names no version")
        yield from [OTHER_BRANCH] * (len(versions) - 1)
        yield from _version(mapping(versions[chosen], "versions"), origin)


def _version(version: dict[str, Any], origin: Origin) -> Iterator[IncomingMessage | Skip]:
    if not (role := ROLES.get(str(version.get("role")).lower())):
        yield NOT_DIALOGUE
        return
    said = [version.get("content")]
    for step in (mapping(one, "steps") for one in sequence(version.get("steps"), "steps")):
        if step.get("type") == "contentBlock" and mapping(step.get("style"), "style").get("type") != "thinking":
            said.append(step.get("content"))
        else:
            yield NOT_WORDS
    text, thinking = without_thinking(words(said)) if role == "assistant" else (words(said), [])
    yield from (*thinking, *(skip for content in said for skip in not_words(content)))
    yield IncomingMessage(origin=origin, role=role, text=text)
