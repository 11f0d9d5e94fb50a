"""Sentences about a table's records. Every value in them is copied from a record or from the user's request."""

from collections.abc import Mapping
from datetime import date

from assistant.core.text import listed
from assistant.dialogue.tasks.schema import in_words
from assistant.dialogue.tasks.table.files import Row
from assistant.dialogue.tasks.table.table import Table, is_place
from assistant.language.english import weekday_name

_ALTERNATIVES_NAMED = 5


def pairs(table: Table, values: Mapping[str, str]) -> str:
    return "; ".join(f"{in_words(slot)}: {_shown(table, slot, value)}" for slot, value in values.items())


def _shown(table: Table, slot: str, value: str) -> str:
    if table.kinds.get(slot) == "flag":
        return {"True": "yes", "False": "no"}.get(value, value)
    if table.kinds.get(slot) == "date" and slot not in table.columns:
        return f"{weekday_name(date.fromisoformat(value))} {value}"
    return value


def details(table: Table, row: Row, slots: list[str]) -> str:
    told = pairs(table, {slot: row.get(slot, "not listed") for slot in slots})
    return f"{row.get(table.title, 'That one')} ({told})."


def nothing_found(table: Table, constraints: Mapping[str, str]) -> tuple[str, str]:
    """The slot that is most to blame for an empty result, and an explanation with what there is instead."""
    said = f"I found nothing with {pairs(table, constraints)}."
    unknown = [slot for slot, value in constraints.items() if not table.matching({slot: value})]
    for slot in unknown or sorted(constraints, key=lambda slot: (is_place(slot), table.kinds[slot] == "text")):
        rows = table.matching({other: value for other, value in constraints.items() if other != slot})
        if rows and table.kinds[slot] == "flag":
            return slot, f"{said} There are {len(rows)} without the condition “{in_words(slot)}”."
        if others := list(dict.fromkeys(row[slot] for row in rows if slot in row)):
            more = ", among others" if len(others) > _ALTERNATIVES_NAMED else ""
            return slot, f"{said} For {in_words(slot)} I have {listed(others[:_ALTERNATIVES_NAMED])}{more}."
    return (unknown or list(constraints))[0], said
