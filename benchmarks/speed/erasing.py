"""Forgetting one fact, and taking a message back, among ten times as many turns. In CPU time."""

import time
from collections.abc import Callable, Iterator

from lives import Homes
from rows import Row, median, ratio

from assistant import Assistant

RUNS = 5


def _cpu(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def _times(homes: Homes, turns: int) -> tuple[list[float], list[float]]:
    with Assistant.open(homes.of(turns)) as kith:
        facts = sorted(fact.id for fact in kith.facts() if fact.origin == "stated")
        forgetting, taking_back = [_cpu(kith.forget, [id]) for id in facts[:RUNS]], []
        for _ in range(RUNS):
            said = [kith._thread.append("user", "I keep axolotls."), kith._thread.append("assistant", "Nice.")]
            taking_back.append(_cpu(kith.conversations.take_back, [turn.id for turn in said]))
    return forgetting, taking_back


def measure(homes: Homes) -> Iterator[Row]:
    (more, taking_back), (fewer, _) = _times(homes, 100_000), _times(homes, 10_000)
    yield ratio("Forgetting a fact at 100,000 turns / 10,000, CPU", more, fewer, at_most=3)
    yield median("Taking a message back at 100,000 turns, CPU", taking_back, "s")
