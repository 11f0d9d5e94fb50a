"""Gemini's part of Google Takeout's My Activity: prompts and replies, newest first, with no threads."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from assistant.transfer.formats.fields import attachments, mapping, sequence, words
from assistant.transfer.incoming import IncomingMessage, Origin, Skip, Unreadable
from assistant.transfer.reading.html import markdown_of
from assistant.transfer.times import read_time

NAME = "Gemini"
# After a longer silence, a prompt starts a new conversation.
_PAUSE = timedelta(minutes=30)
_NO_PROMPT = Skip("Google activity that is no prompt to Gemini", fault=False)


@dataclass(frozen=True)
class Activity:
    at: datetime
    prompt: str
    reply: str


def recognises(item: dict[str, Any]) -> bool:
    """Any activity of any of Google's products."""
    return {"header", "title"} <= item.keys() and bool({"time", "products"} & item.keys()) and "role" not in item


def is_its_own(item: dict[str, Any]) -> bool:
    return NAME in words([item["header"], item.get("products")])


def read(item: dict[str, Any]) -> Iterator[Activity | Skip]:
    title, replies = words(item["title"]), sequence(item.get("safeHtmlItem"), "safeHtmlItem")
    # In another language, a prompt is known by having a reply, and keeps the word that Google put before it.
    prompted = title.startswith("Prompted") and title[8:9].isspace()
    if not (is_its_own(item) and (prompted or replies)):
        yield _NO_PROMPT
        return
    if not (at := read_time(item.get("time"))):
        raise Unreadable("malformed", "it has no `time`")
    try:
        reply = words([markdown_of(words(mapping(one, "safeHtmlItem").get("html"))) for one in replies])
    except RecursionError:
        raise Unreadable("malformed", "its reply nests too deeply") from None
    yield from attachments(item, "attachedFiles", "audioFiles", "imageFile")
    yield Activity(at if at.tzinfo else at.astimezone(), title[len("Prompted ") :] if prompted else title, reply)


def conversations(exchanges: Iterable[Activity]) -> Iterator[IncomingMessage]:
    origin, last = Origin(source="gemini"), None
    for exchange in sorted(dict.fromkeys(exchanges), key=lambda one: one.at):
        if last is None or exchange.at - last > _PAUSE:
            origin = Origin(source="gemini", started_at=exchange.at)
        last = exchange.at
        yield IncomingMessage(origin=origin, role="user", text=exchange.prompt, at=exchange.at)
        if exchange.reply:
            yield IncomingMessage(origin=origin, role="assistant", text=exchange.reply, at=exchange.at)
