"""Ending moods, trips and plans whose time has passed."""

from dataclasses import replace

from assistant.core.records import Fact
from assistant.memory.home import Home
from assistant.persona.history import retire


def _due(home: Home) -> list[Fact]:
    now = home.now()
    return [fact for fact in home.store.all(Fact) if fact.status == "current" and not fact.holds_at(now)]


def waiting(home: Home) -> int:
    return len(_due(home))


def step(home: Home) -> int:
    with home.store.database.locked():
        due = _due(home)
        reason = "It was only true for a while, and that time has passed."
        ended = retire(home, due, "lapsed", reason, home.now())
        home.store.write(replace(fact, ended_at=fact.expires_at or fact.ended_at) for fact in ended)
    return len(due)
