"""Checks on a task's replies that need no judge."""

import re
from collections.abc import Iterable, Sequence

from assistant.dialogue.tasks.engine import Call
from assistant.dialogue.tasks.schema import Schema, in_words


def unsupported(reply: str, schema: Schema, table: Sequence[dict[str, str]], calls: Iterable[Call]) -> list[str]:
    """What a reply states about a record that the record does not hold, and any "Done" that no call backs.

    A statement about a record is its name, followed by `slot: value` pairs in brackets.
    """
    faults = []
    slots = {in_words(slot.name): slot.name for slot in schema.slots}
    pair = re.compile(rf"({'|'.join(map(re.escape, slots))}): (.*?)(?=; (?:{'|'.join(map(re.escape, slots))}): |$)")
    for match in re.finditer(rf" \(((?:{'|'.join(map(re.escape, slots))}): .*?)\)\.(?: |$)", reply):
        named = [row for row in table if any(reply[: match.start()].endswith(value) for value in row.values())]
        stated = {
            slots[label]: {"yes": "True", "no": "False"}.get(value, value) for label, value in pair.findall(match[1])
        }
        if not any(all(row.get(slot, "not listed") == value for slot, value in stated.items()) for row in named):
            faults.append(match[1])
    if "Done" in reply and not any(schema.intent(call.intent).is_transactional for call in calls if call.row):
        faults.append("Done")
    return faults


def satisfies(call: Call, intent: str, values: dict[str, str], slots: Iterable[str]) -> bool:
    return call.intent == intent and all(call.values.get(s, "").lower() == values.get(s, "").lower() for s in slots)
