"""Ending moods, trips and plans whose time has passed."""

from dataclasses import replace
from datetime import datetime

from assistant.core.records import Fact
from assistant.memory.home import Home
from assistant.persona.history import retire


def due(home: Home, now: datetime) -> tuple[Fact, ...]:
    """The facts whose time has passed, though they are still marked as current."""
    return tuple(fact for fact in home.store.having(Fact, _is_passing) if not fact.holds_at(now))


def _is_passing(fact: Fact) -> bool:
    return fact.expires_at is not None and fact.status == "current"


def waiting(home: Home) -> int:
    return len(due(home, home.now()))


def step(home: Home) -> int:
    with home.store.database.locked():
        lapsed = due(home, home.now())
        reason = "It was only true for a while, and that time has passed."
        ended = retire(home, lapsed, "lapsed", reason, home.now())
        home.store.write(replace(fact, ended_at=fact.expires_at or fact.ended_at) for fact in ended)
    return len(lapsed)
