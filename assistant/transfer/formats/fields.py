"""Taking fields from foreign JSON, in which anything may be missing, null or of another type."""

from typing import Any

from assistant.transfer.incoming import Unreadable

_TEXT_BLOCKS = (None, "text", "input_text", "output_text", "audio_transcription")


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
    return (str(value).strip() or None) if isinstance(value, str | int | float) else None


def words(content: Any) -> str:
    """The text of a string or of a list of blocks, without pictures, thinking and tool calls."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(words, content)))
    if isinstance(content, dict):
        is_text = content.get("type", content.get("content_type")) in _TEXT_BLOCKS
        return words(content.get("text", content.get("parts"))) if is_text else ""
    return label(content) or ""


def branch(parents: dict[str, str | None], leaf: str) -> list[str]:
    """The ids from the root of a tree of messages down to `leaf`."""
    path: dict[str, None] = {}
    at: str | None = leaf
    while at is not None and at in parents:
        if at in path:
            raise Unreadable("malformed", "its messages form a loop")
        path[at] = None
        at = parents[at]
    return list(path)[::-1]


def latest_leaf(parents: dict[str, str | None], times: dict[str, float]) -> str:
    """Where an export doesn't say which branch was chosen, it is the one written last."""
    inner = set(parents.values())
    leaves = [id for id in parents if id not in inner] or list(parents)
    return max(reversed(leaves), key=lambda id: times.get(id, 0))
