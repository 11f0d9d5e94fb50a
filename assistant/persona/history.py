"""Ending facts and bringing them back. Nothing here writes: callers put the results in their own commit."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Literal

from assistant.core.records import Fact
from assistant.memory.home import Home

_SOURCE_ENDED = "The fact that this was guessed from no longer holds."


def retire(
    home: Home,
    facts: Iterable[Fact],
    status: Literal["superseded", "lapsed", "retracted"],
    reason: str,
    ended_at: datetime,
) -> list[Fact]:
    """The facts as ended, along with the inferences that were drawn from them."""
    facts = list(facts)
    guesses = [guess for guess in _inferences(home, facts) if guess.status == "current"]
    ended = [(fact, reason) for fact in facts] + [(guess, _SOURCE_ENDED) for guess in guesses]
    return [replace(fact, status=status, reason=why, ended_at=ended_at, updated_at=home.stamp()) for fact, why in ended]


def revive(home: Home, facts: Iterable[Fact]) -> list[Fact]:
    """The facts as current again, along with the inferences that ended only because they did."""
    facts = list(facts)
    guesses = [guess for guess in _inferences(home, facts) if guess.reason == _SOURCE_ENDED]
    return [replace(f, status="current", reason="", ended_at=None, updated_at=home.stamp()) for f in facts + guesses]


def _inferences(home: Home, facts: list[Fact]) -> list[Fact]:
    return home.store.grouped(Fact, _guessed_from, [fact.id for fact in facts]) if facts else []


def _guessed_from(fact: Fact) -> tuple[str, ...]:
    return fact.parents if fact.origin == "inferred" else ()
