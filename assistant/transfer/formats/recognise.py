"""Handing each item of a JSON file to the reader that knows its shape."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from assistant.transfer.formats import (
    chatgpt,
    claude,
    deepseek,
    gemini,
    jan,
    letta,
    lmstudio,
    mem0,
    messages,
    openwebui,
)
from assistant.transfer.formats.fields import label
from assistant.transfer.formats.notes import FACT_LIST, pasted
from assistant.transfer.incoming import Enclosure, IncomingMessage, Skip, Unreadable
from assistant.transfer.items import read_items
from assistant.transfer.sources import SourceFile
from assistant.transfer.times import day_comes_first

# The first that recognises an item reads it.
_READERS: tuple[Any, ...] = (deepseek, chatgpt, claude, jan, lmstudio, letta, openwebui, mem0)
EXPORTS_WITH_PAGES = {chatgpt.NAME, gemini.NAME}
_WRAPPERS = ("results", "memories", "conversations", "messages", "data")
_UNKNOWN = Skip("not a message, conversation or memory")
_EMPTY = Skip("empty conversation", fault=False)


class Recogniser:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self.formats: dict[str, None] = {}
        self._wrappers = 0
        self._exchanges: list[gemini.Activity] = []

    def read(self, value: Any) -> Iterator[IncomingMessage | Enclosure | Skip]:
        """A conversation is read whole or not at all, and a bad one doesn't stop the next."""
        for item in self._unwrapped(value):
            try:
                if isinstance(item, dict) and gemini.recognises(item):
                    yield from self._hold(item)
                else:
                    yield from list(self._read(item)) or [_EMPTY]
            except Unreadable as error:
                title = label(item.get("title") or item.get("name")) if "role" not in item else None
                yield Skip(error.skip.reason, ", ".join(filter(None, (title and f"“{title[:40]}”", error.skip.detail))))

    def rest(self) -> Iterator[IncomingMessage]:
        """What had to wait for the end of the file."""
        return gemini.conversations(self._exchanges)

    def _read(self, item: Any) -> Iterator[IncomingMessage | Enclosure | Skip]:
        if isinstance(item, Skip):
            yield item
        elif isinstance(item, str) and self._source.alone and not self.formats.keys() - {FACT_LIST}:
            self.formats[FACT_LIST] = None
            yield from pasted(item)
        elif not isinstance(item, dict):
            yield _UNKNOWN
        elif claude.is_manifest(item):
            self.formats[claude.NAME] = None
            yield claude.read_manifest(item, self._source)
        elif messages.recognises(item) and "memory" not in item and not jan.recognises(item):
            self.formats[messages.NAME] = None
            yield from messages.read(item, lambda: self._day_first)
        elif reader := _reader(item):
            self.formats[reader.NAME] = None
            yield from reader.read(item)
        else:
            yield _UNKNOWN

    def _hold(self, activity: dict[str, Any]) -> Iterator[Skip]:
        if gemini.is_its_own(activity):
            self.formats[gemini.NAME] = None
        for found in gemini.read(activity):
            if isinstance(found, Skip):
                yield found
            else:
                self._exchanges.append(found)

    def _unwrapped(self, value: Any) -> list[Any]:
        if isinstance(value, str) and value.lstrip().startswith("{"):
            # Letta sometimes encodes its JSON twice.
            try:
                value = json.loads(value, strict=False)
            except (ValueError, RecursionError):
                return [Skip("not valid JSON", "inside a string")]
        if not isinstance(value, dict) or messages.recognises(value) or _reader(value):
            return value if isinstance(value, list) else [value]
        key = next((key for key in _WRAPPERS if isinstance(value.get(key), list)), None)
        if key != "messages":
            return value[key] if key else [value]
        self._wrappers += 1
        name = label(value.get("conversation") or value.get("id")) or str(self._wrappers)
        return [{"conversation": name, **item} if isinstance(item, dict) else item for item in value[key]]

    @cached_property
    def _day_first(self) -> bool | None:
        """What the unambiguous dates of the file agree on."""
        with self._source.text() as text:
            values = (value for _, value in read_items(self._source, text))
            items = (item for value in values for item in Recogniser(self._source)._unwrapped(value))
            times = (messages.time_of(messages.tidy_keys(item)) for item in items if isinstance(item, dict))
            orders = set(map(day_comes_first, times)) - {None}
        return orders.pop() if len(orders) == 1 else None


def _reader(item: dict[str, Any]) -> Any:
    return next((reader for reader in _READERS if reader.recognises(item)), None)
