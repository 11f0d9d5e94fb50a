"""The memory as a page to read. It leaves out ids and bookkeeping, so it can't be imported as a memory file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from assistant.core.profile import Heading
from assistant.core.records import ASSISTANT, USER, Fact, Record, Turn
from assistant.core.text import printable

TITLE = "# What Kith remembers"
_SPEAKERS = {USER: "You", ASSISTANT: "Assistant"}


def markdown_lines(records: Iterable[Record]) -> Iterator[str]:
    kinds: dict[str, list[Any]] = defaultdict(list)
    for record in records:
        kinds[record.kind].append(record)
    yield f"{TITLE}\n"
    for line in (*_summary(kinds), *_conversations(kinds)):
        yield printable(line) + "\n"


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
        listed = [f"[{'x' if item.status == 'done' else ' '}] {item.text}" for item in items if item.list_name == name]
        yield from _section(f"List: {name}", listed)
    calls = [
        f"{t.made_at:%Y-%m-%d}: {t.service}, {t.intent} ({', '.join(t.values.values())})" for t in kinds["transaction"]
    ]
    yield from _section("Transactions", calls)


def _fact(fact: Fact) -> str:
    who = "" if fact.speaker == USER else f"{_SPEAKERS.get(fact.speaker, fact.speaker)}: "
    ended = f"; {fact.status} {fact.ended_at:%Y-%m-%d}" if fact.ended_at else ""
    return f"{who}{fact.text} (said {fact.said_at:%Y-%m-%d}{ended}) {fact.reason}"


def _section(title: str, bullets: list[str]) -> Iterator[str]:
    if bullets:
        yield f"\n## {title}\n"
        yield from (f"- {' '.join(bullet.split())}" for bullet in bullets)


def _conversations(kinds: dict[str, list[Any]]) -> Iterator[str]:
    turns: dict[str, list[Turn]] = defaultdict(list)
    for turn in kinds["turn"]:
        turns[turn.conversation].append(turn)
    if turns:
        yield "\n## Conversations"
    for conversation in kinds["conversation"]:
        if conversation.id in turns:
            yield f"\n### {' '.join(conversation.title.split()) or 'Untitled'} ({conversation.started_at:%Y-%m-%d})"
        for turn in sorted(turns.get(conversation.id, ()), key=lambda turn: turn.order):
            yield f"\n**{_SPEAKERS.get(turn.speaker, turn.speaker)}**, {turn.said_at:%Y-%m-%d %H:%M}\n"
            # Quoted, so that a heading or an open code fence in a message can't swallow the rest of the page.
            yield from (f"> {line}".rstrip() for line in f"{turn.text}\n\n{turn.attachment}".strip().split("\n"))
