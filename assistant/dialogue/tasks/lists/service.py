"""The lists service: to-do, shopping, and any other that the user names."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from assistant.core.records import new_id
from assistant.core.tasks import ListItem
from assistant.core.text import listed
from assistant.dialogue.tasks.lists.words import NOT_KITHS, SHOPPING, TO_DO, items_in, list_named, parse
from assistant.dialogue.tasks.schema import Intent, Schema, Slot
from assistant.dialogue.tasks.service import Frame, Question, Reading, Result, Service
from assistant.dialogue.wording import LEAD, holds, is_all, is_question, says_no, says_yes, stems
from assistant.memory.home import Home
from assistant.tasks.planner import Planner

_ANY_LIST = {"list": "dontcare"}
SCHEMA = Schema(
    service_name="lists",
    description="Add to, read or tick off a to-do or shopping list",
    slots=(Slot(name="list"), Slot(name="items", description="One to a line")),
    intents=(
        Intent(name="Add", is_transactional=True, required_slots=("items", "list")),
        Intent(name="Tick", is_transactional=True, required_slots=("items",), optional_slots=_ANY_LIST),
        Intent(name="Remove", is_transactional=True, required_slots=("items",), optional_slots=_ANY_LIST),
        Intent(name="Clear", is_transactional=True, required_slots=("list",)),
        Intent(name="Show", optional_slots=_ANY_LIST),
    ),
)
_MORE = rf"(?:(?:yes|yeah|yep|no)\W+)?{LEAD}(?:add|plus|(?<=and )|(?<=also ))\s*(?P<items>.+?)(?: too| as well)?"
_OTHER = r"(?:(?:no+|nope|sorry|actually)\W+)*(?:(?:i meant|make (?:it|that)|just|only) (?P<a>.+?)|(?P<b>.+?) instead)"
_WITHOUT = r"(?:(?:yes|no+|actually|but)\W+)*(?:not|without|skip|drop|leave out) (?P<items>[^,]+?)"
# A longer "item" in a reply that names no list is more likely a remark.
_ITEM_WORDS = 4


class Lists(Service):
    name, schema = "lists", SCHEMA
    examples = (
        "Add eggs to my shopping list",
        "We're out of rice, so that goes on the list",
        "My to-do list needs one more thing: renew the passport",
        "What's left on my to-do list?",
        "Let's have a look at the grocery list",
        "I've bought the milk, so it can come off the list",
    )

    def __init__(self, home: Home) -> None:
        self._home = home
        self._planner = Planner(home)

    def requested(self, text: str) -> str | None:
        if (request := parse(text)) is None:
            return None
        if request.sure:
            return request.intent
        # "Tick off the milk" and "show the reading list" are about Kith's lists only if it has such a thing.
        if request.intent in ("Tick", "Remove"):
            return request.intent if self._matching(request.items, request.name) else None
        return request.intent if request.name and self._planner.items(request.name) else None

    def suspected(self, text: str) -> str | None:
        if not holds(
            r"\b(?:(?:(?:my|our) (?:\w+ )?|the )list\b(?! of)|to-?dos?\b|shopping list|grocery list)", text
        ) or holds(NOT_KITHS + " list", text):
            return None
        if holds(r"\b(?:off|done|finished|bought)\b", text):
            return "Tick"
        return "Add" if holds(r"\b(?:add|put|go(?:es)? on|belongs?|needs?|out of|more)\b", text) else "Show"

    def read(self, text: str, frame: Frame) -> Reading:
        old = frame.values.get("items", "").splitlines()
        if frame.stage == "new":
            request = parse(text)
            name, items = (request.name, request.items) if request else (list_named(text), ())
            if frame.intent == "Clear" and not name and len(names := self._names()) == 1:
                name = names[0]
            return _reading(name, items)
        if (request := parse(text)) and request.sure:
            adds = request.intent == frame.intent == "Add" and frame.stage != "done" and not (old and request.items)
            return _reading(request.name, request.items) if adds else Reading()
        more = is_all(_MORE, text) if frame.intent in ("Add", "Show") and not text.endswith("?") else None
        added = items_in(more["items"], frame.values.get("list", "")) if more and not says_yes(more["items"]) else ()
        if (
            added
            and not holds(r"^(?:i|it|that|you|what|how)\b", added[0])
            and all(len(item.split()) <= _ITEM_WORDS for item in added)
        ):
            kept = old if frame.stage != "done" else []
            return replace(_reading("", (*kept, *added)), intent="Add")
        if frame.stage == "done" or is_question(text):
            return Reading()
        if frame.slot == "items" and not (says_no(text) or says_yes(text)):
            return _reading("", items_in(text, frame.values.get("list", "")))
        if name := list_named(text, bare=frame.slot == "list" and not (says_no(text) or says_yes(text))):
            return _reading(name, ())
        if dropped := is_all(_WITHOUT, text):
            return _reading("", tuple(item for item in old if not stems(item) & stems(dropped["items"])))
        if other := is_all(_OTHER, text):
            return _reading(
                "", () if says_yes(text) else items_in(other["a"] or other["b"], frame.values.get("list", ""))
            )
        return Reading()

    def ask(self, slot: str, frame: Frame) -> Question:
        if slot == "items":
            return Question(slot, f"What should I {'tick off' if frame.intent == 'Tick' else frame.intent.lower()}?")
        if len(names := self._names()) == 1:
            return Question(slot, f"Which list? Say yes for your {names[0]} list.", names[0])
        return Question(slot, f"Which list: {listed(names or [TO_DO, SHOPPING], 'or')}?")

    def settle(self, frame: Frame) -> dict[str, str] | Question | Result:
        name, items = frame.values.get("list", ""), frame.values.get("items", "").splitlines()
        if frame.intent == "Add":
            there = {item.text.lower() for item in self._planner.items(name)}
            if not (new := [item for item in dict.fromkeys(items) if item.lower() not in there]):
                return Result(f"Your {name} list already has {_quoted(items)}.")
            return frame.values | {"items": "\n".join(new)}
        if frame.intent == "Show":
            return frame.values
        found = self._planner.items(name) if frame.intent == "Clear" else self._matching(tuple(items), name)
        if not found:
            return Result((f"I can't find {_quoted(items)}. " if items else "") + self._listing(name))
        return frame.values | {"ids": " ".join(item.id for item in found)}

    def propose(self, frame: Frame) -> str:
        if frame.intent == "Add":
            return f"Shall I add {_quoted(frame.values['items'].splitlines())} to your {frame.values['list']} list?"
        return f"Shall I {'tick off' if frame.intent == 'Tick' else 'remove'} {_placed(self._chosen(frame))}?"

    def call(self, frame: Frame) -> Result:
        store, now, name = self._home.store, self._home.now(), frame.values.get("list", "")
        if frame.intent == "Show":
            return Result(self._listing(name))
        if frame.intent == "Add":
            texts = frame.values["items"].splitlines()
            # A microsecond apart, so that they stay in the order in which they were said.
            times = [now + timedelta(microseconds=place) for place in range(len(texts))]
            store.write(
                ListItem(id=new_id(), list_name=name, text=text, sources=frame.sources, added_at=at, updated_at=now)
                for text, at in zip(texts, times, strict=True)
            )
            return Result(f"Done. Added {_quoted(texts)} to your {name} list.")
        old = self._chosen(frame)
        status: Literal["done", "removed"] = "done" if frame.intent == "Tick" else "removed"
        store.write([replace(item, status=status, updated_at=now) for item in old], unchanged=old)
        return Result(f"Done. {'Ticked off' if status == 'done' else 'Removed'} {_placed(old)}.")

    def _names(self) -> list[str]:
        return list(dict.fromkeys(item.list_name for item in self._planner.items()))

    def _chosen(self, frame: Frame) -> list[ListItem]:
        return list(self._home.store.get_many(ListItem, frame.values["ids"].split()).values())

    def _matching(self, wanted: tuple[str, ...], name: str) -> list[ListItem]:
        """For each phrase, the item that it names: the same words, or else the fewest words more or less."""
        items, found = self._planner.items(name or None), {}
        for phrase in (stems(part) or {part.lower()} for text in wanted for part in re.split(r" and ", text)):
            near = [
                (len(phrase ^ own), item)
                for item in items
                if phrase <= (own := stems(item.text) or {item.text.lower()}) or own <= phrase
            ]
            if near:
                item = min(near, key=lambda pair: pair[0])[1]
                found[item.id] = item
        return list(found.values())

    def _listing(self, name: str) -> str:
        names = [name] if name else self._names()
        parts = [
            "\n".join([f"Your {each} list:", *(f"- {item.text}" for item in items)])
            for each in names
            if (items := self._planner.items(each))
        ]
        return "\n\n".join(parts) or (f"Your {name} list is empty." if name else "Your lists are empty.")


def _reading(name: str, items: tuple[str, ...]) -> Reading:
    return Reading(values={slot: value for slot, value in (("list", name), ("items", "\n".join(items))) if value})


def _quoted(texts: list[str]) -> str:
    return listed([f"“{text}”" for text in texts])


def _placed(items: list[ListItem]) -> str:
    names = list(dict.fromkeys(item.list_name for item in items))
    return f"{_quoted([item.text for item in items])} from your {listed(names)} list{'s' * (len(names) > 1)}"
