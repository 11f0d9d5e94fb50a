"""A service's records, and what kind of thing each of its slots is."""

import re
from collections.abc import Mapping
from functools import cached_property

from assistant.dialogue.tasks.schema import ANY, Schema, Slot, in_words
from assistant.dialogue.tasks.table.cells import Kind, plain_forms
from assistant.dialogue.tasks.table.files import Row
from assistant.dialogue.tasks.table.synonyms import widened
from assistant.language.terms import stems

_EMPTY_WORDS = stems("number num has option allowed available name range per length total offer serve")


def kind_of(slot: Slot) -> Kind:
    name, values = in_words(slot.name), slot.possible_values
    if {value.lower() for value in values} == {"true", "false"}:
        return "flag"
    if (values and all(map(str.isdigit, values))) or re.search(
        r"^(?:number of|num) |\b(?:length|count|quantity|size|nights)\b", name
    ):
        return "count"
    if not {"date", "day"}.isdisjoint(name.split()):
        return "date"
    return "time" if "time" in name.split() else "text"


def is_place(slot: str) -> bool:
    return bool(re.search(r"location|city|town|destination|origin|area|region|country", slot))


class Table:
    def __init__(self, schema: Schema, rows: list[Row]) -> None:
        self.schema = schema
        self.kinds = {slot.name: kind_of(slot) for slot in schema.slots}
        self.columns = {slot for row in rows for slot in row}
        compared = {slot for intent in schema.intents for slot in intent.slots}
        plain = {
            slot: plain_forms(schema.slot(slot), kind, [row[slot] for row in rows if slot in row])
            for slot, kind in self.kinds.items()
            if kind == "flag" or slot in compared
        }
        self.rows = [{slot: plain.get(slot, {}).get(cell, cell) for slot, cell in row.items()} for row in rows]

    @cached_property
    def title(self) -> str:
        """The column that names a record."""
        columns = [slot.name for slot in self.schema.slots if slot.name in self.columns]
        named = [slot for slot in columns if "name" in slot or "title" in slot]
        needed = {slot for intent in self.schema.intents if intent.is_transactional for slot in intent.required_slots}
        return max(named or columns, key=lambda slot: (slot in needed, len(self.values(slot))))

    def values(self, slot: str) -> list[str]:
        return list(
            dict.fromkeys([*self.schema.slot(slot).possible_values, *(r[slot] for r in self.rows if slot in r)])
        )

    def keywords(self, slot: str) -> set[str]:
        """The stems by which people refer to a slot."""
        own = stems(in_words(slot)) - _EMPTY_WORDS
        if self.kinds[slot] == "count" and (unit := re.search(r"\bin (\w+s)\b", self.schema.slot(slot).description)):
            return widened(stems(unit[1]))
        return widened(own - stems("seating") if self.kinds[slot] == "flag" and len(own) > 1 else own)

    def constraints(self, values: Mapping[str, str], slots: tuple[str, ...]) -> dict[str, str]:
        """Those of the values that a record must have."""
        return {slot: values[slot] for slot in slots if slot in self.columns and values.get(slot, ANY) != ANY}

    def matching(self, constraints: Mapping[str, str]) -> list[Row]:
        wanted = [(slot, value.casefold()) for slot, value in constraints.items()]
        return [row for row in self.rows if all(row.get(slot, "").casefold() == value for slot, value in wanted)]
