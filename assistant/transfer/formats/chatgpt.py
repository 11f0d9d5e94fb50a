"""ChatGPT's `conversations.json`, in which each conversation is a tree."""

import json
import re
from collections.abc import Iterator
from typing import Any

from assistant.transfer.formats.fields import attachments, chosen_branch, label, mapping, not_words, words
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.formats.notes import notes
from assistant.transfer.incoming import IncomingMessage, Origin, Skip
from assistant.transfer.times import read_time

NAME = "ChatGPT"
_INSTRUCTIONS = Origin(source="chatgpt", title="Custom instructions from ChatGPT")
_WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|【[^【】†]*†[^【】]*】|[\ue200-\ue206]")
_SPOKEN = (None, "text", "multimodal_text")


def recognises(item: dict[str, Any]) -> bool:
    return "mapping" in item


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    if item.get("is_do_not_remember"):
        yield Skip("conversation marked “do not remember”", fault=False)
        return
    nodes = {id: mapping(node, "mapping") for id, node in mapping(item["mapping"], "mapping").items()}
    messages = {id: mapping(node.get("message"), "message") for id, node in nodes.items()}
    origin = Origin(
        source="chatgpt",
        key=label(item.get("conversation_id") or item.get("id")),
        title=label(item.get("title")) or "",
        started_at=read_time(item.get("create_time")),
    )
    parents = {id: label(node.get("parent")) for id, node in nodes.items()}
    times = {id: read_time(message.get("create_time")) for id, message in messages.items()}
    path, others = chosen_branch(parents, times, label(item.get("current_node")))
    yield from (skip for id, skip in others.items() if messages[id])
    for id in filter(messages.get, path):
        message, content = messages[id], mapping(messages[id].get("content"), "content")
        role = ROLES.get(str(mapping(message.get("author"), "author").get("role")).lower())
        metadata = mapping(message.get("metadata"), "metadata")
        if instructions := _instructions(content, metadata):
            yield from notes(instructions, _INSTRUCTIONS, times[id] or origin.started_at)
        elif (
            role is None
            or metadata.get("is_visually_hidden_from_conversation")
            or message.get("recipient") not in (None, "all")
            or content.get("content_type") not in _SPOKEN
        ):
            yield NOT_DIALOGUE
        else:
            yield from (*not_words(content.get("parts")), *attachments(metadata, "attachments"))
            text = _WIDGET.sub(_widget_text, words(content.get("parts", content.get("text"))))
            yield IncomingMessage(origin=origin, role=role, text=text, at=times[id], id=label(message.get("id")) or id)


def _instructions(content: dict[str, Any], metadata: dict[str, Any]) -> str:
    given = mapping(metadata.get("user_context_message_data"), "user_context_message_data")
    texts = [words(given.get(key)) for key in ("about_user_message", "about_model_message")]
    if not any(texts):
        # Here the user's own words are fenced, after a preamble addressed to the model.
        wrapped = [words(content.get(key)) for key in ("user_profile", "user_instructions")]
        texts = ["\n".join(text.split("```")[1::2]) or text for text in wrapped]
    return "\n".join(filter(None, texts))


def _widget_text(found: re.Match[str]) -> str:
    """A citation says nothing, but an entity stands for a word of the sentence: `entity["food", "onion", 0]`."""
    kind, _, arguments = (found[1] or "").partition("\ue202")
    if kind in ("url", "video", "link_title"):
        return arguments.partition("\ue202")[0]
    try:
        entity = json.loads(arguments) if kind.endswith("entity") else None
    except (ValueError, RecursionError):
        return ""
    return words(entity[1:2]) if isinstance(entity, list) else ""
