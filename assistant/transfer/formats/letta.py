"""Letta's agent files (`.af`). Tools, prompts and secrets are never read."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from assistant.core.records import ASSISTANT, USER
from assistant.transfer.formats.fields import NOT_WORDS, label, mapping, sequence, words
from assistant.transfer.formats.messages import NOT_DIALOGUE
from assistant.transfer.formats.notes import notes
from assistant.transfer.incoming import IncomingMessage, Origin, Skip
from assistant.transfer.times import read_time

NAME = "Letta"
_MEMORIES = Origin(source="letta", title="Memories from Letta")
_ABOUT_THE_USER = ("human", "user")
_OTHER_BLOCK = Skip("memory block that is about neither the user nor the assistant", fault=False)
_TOOL = Skip("definition of a tool", fault=False)


def recognises(item: dict[str, Any]) -> bool:
    return "core_memory" in item or "agent_type" in item or (isinstance(item.get("agents"), list) and "blocks" in item)


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    """A file holds several agents and their blocks; an older one is a single agent."""
    saved_at = _time(item.get("created_at"))
    agents = [mapping(agent, "agents") for agent in sequence(item.get("agents"), "agents")] or [item]
    blocks = [
        block for agent in agents for key in ("core_memory", "memory_blocks") for block in sequence(agent.get(key), key)
    ]
    for block in (mapping(block, "blocks") for block in (*sequence(item.get("blocks"), "blocks"), *blocks)):
        about = (label(block.get("label")) or "").lower()
        if about == "persona" or any(word in about for word in _ABOUT_THE_USER):
            yield from notes(words(block.get("value")), _MEMORIES, saved_at, ASSISTANT if about == "persona" else USER)
        else:
            yield _OTHER_BLOCK
    yield from (_TOOL for _ in sequence(item.get("tools"), "tools"))
    for agent in agents:
        yield from _conversation(agent, saved_at)


def _conversation(agent: dict[str, Any], saved_at: datetime | None) -> Iterator[IncomingMessage | Skip]:
    name = label(agent.get("name"))
    messages = [mapping(message, "messages") for message in sequence(agent.get("messages"), "messages")]
    times = [_time(message.get("created_at")) for message in messages]
    origin = Origin(source="letta", key=name, title=name or "", started_at=next(filter(None, times), saved_at))
    # Older agents speak only through `send_message`, and their `content` is private thought.
    thinks_aloud = agent.get("agent_type") != "letta_v1_agent" and any(map(_sent, messages))
    for message, at in zip(messages, times, strict=True):
        role, content = str(message.get("role")).lower(), words(message.get("content"))
        if role == USER and (text := _typed(content)):
            yield IncomingMessage(origin=origin, role="user", text=text, at=at)
        elif role == ASSISTANT and (text := _sent(message) or ("" if thinks_aloud else content)):
            yield from [NOT_WORDS] * bool(content and content != text)
            yield IncomingMessage(origin=origin, role="assistant", text=text, at=at)
        else:
            yield NOT_DIALOGUE


def _time(value: Any) -> datetime | None:
    """Letta keeps its times in UTC, and doesn't always say so."""
    at = read_time(value)
    return at and at.replace(tzinfo=at.tzinfo or UTC)


def _typed(content: str) -> str:
    """Logins and heartbeats arrive under the user's role, in the same wrapper as a message."""
    wrapper = _object(content)
    if "type" not in wrapper or not {"time", "message", "reason", "last_login"} & wrapper.keys():
        return content
    return words(wrapper.get("message")) if wrapper["type"] == "user_message" else ""


def _sent(message: dict[str, Any]) -> str:
    calls = [mapping(call, "tool_calls") for call in sequence(message.get("tool_calls"), "tool_calls")]
    functions = [mapping(call.get("function"), "function") for call in calls]
    return words([_object(f.get("arguments")).get("message") for f in functions if f.get("name") == "send_message"])


def _object(value: Any) -> dict[str, Any]:
    try:
        parsed = json.loads(value, strict=False) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}
