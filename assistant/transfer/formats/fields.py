"""Taking fields from foreign JSON, in which anything may be missing, null or of another type."""

import re
from datetime import datetime
from typing import Any

from assistant.transfer.incoming import Skip, Unreadable

_TEXT_BLOCKS = (None, "text", "input_text", "output_text", "audio_transcription")
_THINKING = re.compile(r'<details\s+type="[^"]*"[^>]*>.*?(?:</details>|\Z)|\A\s*<think>.*?(?:</think>|\Z)', re.DOTALL)
NOT_WORDS = Skip("picture, thinking or tool call within a message", fault=False)
_ATTACHMENT = Skip("file attached to a message", fault=False)
OTHER_BRANCH = Skip("message on a branch that was not chosen", fault=False)


def mapping(value: Any, name: str) -> dict[str, Any]:
    if value is None or isinstance(value, dict):
        return value or {}
    raise Unreadable("malformed", f"`{name}` should be an object")


def sequence(value: Any, name: str) -> list[Any]:
    if value is None or isinstance(value, list):
        return value or []
    raise Unreadable("malformed", f"`{name}` should be a list")


def label(value: Any) -> str | None:
    """An id, name or title, which may have been written as a number."""
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return (str(value).strip() or None) if isinstance(value, str | int | float) else None


def words(content: Any) -> str:
    """The text of a string or of a list of blocks, without pictures, thinking and tool calls."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(words, content)))
    if isinstance(content, dict):
        is_text = content.get("type", content.get("content_type")) in _TEXT_BLOCKS
        return words(content.get("text", content.get("parts"))) if is_text else ""
    return label(content) or ""


def not_words(content: Any) -> list[Skip]:
    """A count of what `words` leaves out."""
    blocks = [block for block in (content if isinstance(content, list) else [content]) if isinstance(block, dict)]
    return [NOT_WORDS for block in blocks if block.get("type", block.get("content_type")) not in _TEXT_BLOCKS]


def attachments(message: dict[str, Any], *keys: str) -> list[Skip]:
    listed = [message[key] if isinstance(message[key], list) else [message[key]] for key in keys if message.get(key)]
    return [_ATTACHMENT for files in listed for _ in files]


def without_thinking(text: str) -> tuple[str, list[Skip]]:
    """Some apps keep a model's thinking in the text of its reply."""
    said, count = _THINKING.subn("", text)
    return said.strip(), [NOT_WORDS] * count


def chosen_branch(
    parents: dict[str, str | None], times: dict[str, datetime | None], leaf: str | None
) -> tuple[list[str], dict[str, Skip]]:
    """The ids from the root of a tree of messages down to `leaf`, and the ids left out.

    Where an export doesn't say which branch was chosen, it is the one written last.
    """
    if leaf not in parents and parents:
        inner = set(parents.values())
        leaves = [id for id in parents if id not in inner] or list(parents)
        leaf = max(reversed(leaves), key=lambda id: _last_written(id, parents, times))
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents:
        if leaf in path:
            raise Unreadable("malformed", "its messages form a loop")
        path[leaf] = None
        leaf = parents[leaf]
    return list(path)[::-1], {id: OTHER_BRANCH for id in parents if id not in path}


def _last_written(id: str, parents: dict[str, str | None], times: dict[str, datetime | None]) -> float:
    moment = times.get(id) or times.get(parents[id] or "")
    return moment.timestamp() if moment else 0
