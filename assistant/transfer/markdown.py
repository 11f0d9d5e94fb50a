"""The memory as a page to read. It leaves out ids and bookkeeping, so it can't be imported as a memory file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, get_args

from assistant.core.profile import Heading
from assistant.core.records import ASSISTANT, USER, Fact, Record, Turn
from assistant.core.text import printable

TITLE = "# What Kith remembers"
_SPEAKERS = {USER: "You", ASSISTANT: "Assistant"}
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
# What is markup anywhere, what is at the start of a line, and the mark that ends a list item's number.
_MARKUP = re.compile(r"[\\`*_\[\]<|~#]|&(?=#?\w+;)|^[-+=>:]|^\d+[.)]")


def markdown_lines(records: Iterable[Record]) -> Iterator[str]:
    kinds: dict[str, list[Any]] = defaultdict(list)
    for record in records:
        kinds[record.kind].append(record)
    yield f"{TITLE}\n"
    for line in (*_summary(kinds), *_conversations(kinds)):
        yield line + "\n"


def _escaped(line: str) -> str:
    """So that a viewer shows it as it was written, and neither runs nor fetches anything."""
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0]) or f"{found[0][:-1]}\\{found[0][-1]}", line)


def _inline(text: str) -> str:
    return _escaped(" ".join(printable(text).split()))


def _quoted(text: str) -> Iterator[str]:
    for line in printable(text).strip().expandtabs(4).splitlines():
        # Ordinary spaces at the start would make code of it, in which the escapes show.
        indent = "\N{NO-BREAK SPACE}" * (len(line) - len(line.lstrip()))
        yield f"> {indent}{_escaped(line.strip())}".rstrip()


def _summary(kinds: dict[str, list[Any]]) -> Iterator[str]:
    for heading in get_args(Heading):
        lines = [line.text for line in kinds["profile"] if line.heading == heading and not line.hidden]
        yield from _section(f"Profile: {heading}", lines)
    stated = [fact for fact in kinds["fact"] if fact.origin != "inferred"]
    yield from _section("Facts", [_fact(fact) for fact in stated if fact.status == "current"])
    yield from _section(
        "Inferences", [_fact(f) for f in kinds["fact"] if f.origin == "inferred" and f.status == "current"]
    )
    yield from _section("No longer true", [_fact(fact) for fact in stated if fact.status != "current"])
    yield from _section("Reminders", [f"{r.text} ({r.due_at:%Y-%m-%d %H:%M}, {r.status})" for r in kinds["reminder"]])
    items = [item for item in kinds["item"] if item.status != "removed"]
    for name in dict.fromkeys(item.list_name for item in items):
        listed = [item for item in items if item.list_name == name]
        boxes = ["[x] " if item.status == "done" else "[ ] " for item in listed]
        yield from _section(f"List: {name}", [item.text for item in listed], boxes)
    calls = [
        f"{t.made_at:%Y-%m-%d}: {t.service}, {t.intent} ({', '.join(t.values.values())})" for t in kinds["transaction"]
    ]
    yield from _section("Transactions", calls)


def _fact(fact: Fact) -> str:
    who = "" if fact.speaker == USER else f"{_SPEAKERS.get(fact.speaker, fact.speaker)}: "
    ended = f"; {fact.status} {fact.ended_at:%Y-%m-%d}" if fact.ended_at else ""
    return f"{who}{fact.text} (said {fact.said_at:%Y-%m-%d}{ended}) {fact.reason}"


def _section(title: str, bullets: list[str], boxes: Iterable[str] = ()) -> Iterator[str]:
    if bullets:
        yield f"\n## {_inline(title)}\n"
        yield from (f"- {box}{_inline(bullet)}" for box, bullet in zip_longest(boxes, bullets, fillvalue=""))


def _conversations(kinds: dict[str, list[Any]]) -> Iterator[str]:
    turns: dict[str, list[Turn]] = defaultdict(list)
    for turn in kinds["turn"]:
        turns[turn.conversation].append(turn)
    if turns:
        yield "\n## Conversations"
    for conversation in kinds["conversation"]:
        if conversation.id in turns:
            yield f"\n### {_inline(conversation.title) or 'Untitled'} ({conversation.started_at:%Y-%m-%d})"
        for turn in sorted(turns.get(conversation.id, ()), key=lambda turn: turn.order):
            speaker = _SPEAKERS.get(turn.speaker) or _inline(turn.speaker) or "Someone"
            yield f"\n**{speaker}**, {turn.said_at:%Y-%m-%d %H:%M}\n"
            yield from _quoted(f"{turn.text}\n\n{turn.attachment}")
