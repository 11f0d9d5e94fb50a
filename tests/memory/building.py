"""Records for tests, with the fields that don't matter filled in."""

from datetime import UTC, datetime, timedelta

from assistant.core.records import Conversation, Fact, Refinement, Turn
from assistant.core.settings import Settings
from assistant.memory.home import Home
from tests.conftest import Clock
from tests.scripted import ScriptedModels

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


def open_home(folder, now=None):
    return Home.open(folder, Settings(), ScriptedModels(), now or Clock())


def at(minutes):
    return START + timedelta(minutes=minutes)


def dialogue(id, *texts, start=0, **recalled):
    """Alternate turns with the ids `{id}0`, `{id}1`... `r3=("f",)` says what was recalled for turn 3."""
    turns = [
        Turn(
            id=f"{id}{n}",
            conversation=id,
            role=(role := ("user", "assistant")[n % 2]),
            speaker=role,
            text=text,
            said_at=at(start + n),
            position=n,
            recalled=recalled.get(f"r{n}", ()),
        )
        for n, text in enumerate(texts)
    ]
    return [Conversation(id=id, started_at=at(start), updated_at=at(start), title=texts[0]), *turns]


def fact(id, text, *sources, minute=0, **fields):
    times = dict.fromkeys(("said_at", "learned_at", "updated_at"), at(minute))
    return Fact(**{"id": id, "text": text, "speaker": "user", "sources": sources, **times, **fields})


def refinement(id, inputs, rationale, **fields):
    times = {"made_at": at(50), "updated_at": at(50)}
    return Refinement(
        **{"id": id, "strategy": "resolution", "inputs": inputs, "rationale": rationale, **times, **fields}
    )
