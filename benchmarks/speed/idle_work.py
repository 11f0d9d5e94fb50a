"""What the background jobs cost: for one new fact as the facts pile up, and for a day's messages."""

import random
import statistics
from collections.abc import Iterator, Sequence

from lives import REPLIES, Homes, filled
from rows import Row, ratio, seconds
from script import CHAT, NEWS, QUESTIONS, TOLD

from assistant import Assistant

ALL_BUT_EXPANSION = ("index", "extract", "refine", "profile", "traits", "compact")


def _say(kith: Assistant, messages: Sequence[str]) -> None:
    """Stores the turns as a chat would, with a stock reply to each."""
    for text, reply in zip(messages, filled(REPLIES, len(messages)), strict=True):
        kith._thread.append("user", text, pending=("extract", "traits"))
        kith._thread.append("assistant", reply, pending=("extract",))


def measure(homes: Homes) -> Iterator[Row]:
    with Assistant.open(homes.of(100_000)) as large, Assistant.open(homes.of(10_000)) as small:
        times: dict[Assistant, list[tuple[float, float]]] = {large: [], small: []}
        for kith in times:
            kith.new_conversation()
        for number, news in enumerate(NEWS):
            # Whichever goes second finds the expander's prompt in the model's cache.
            for kith in (large, small) if number % 2 else (small, large):
                _say(kith, [news])
                times[kith].append((seconds(kith.run_jobs, ALL_BUT_EXPANSION), seconds(kith.run_jobs)))
    # The first two also load the models and read the facts.
    more, fewer = times[large][2:], times[small][2:]
    name = "Idle work for a new fact at 10,000 facts / 1,000"
    yield ratio(name, list(map(sum, more)), list(map(sum, fewer)), summary=statistics.mean, at_most=1.2)
    yield ratio("  the same without expansion", [t for t, _ in more], [t for t, _ in fewer], summary=statistics.mean)
    yield from _a_day(homes)


def _a_day(homes: Homes) -> Iterator[Row]:
    messages = [*NEWS, *TOLD[:4], *(CHAT + QUESTIONS) * 2][:100]
    random.Random(0).shuffle(messages)
    with Assistant.open(homes.of(10_000)) as kith:
        kith.new_conversation()
        before = len(kith.facts(history=True))
        _say(kith, messages)
        believed = seconds(kith.run_jobs, ALL_BUT_EXPANSION)
        stated = len(kith.facts(history=True)) - before
        expanded = seconds(kith.run_jobs)
    detail = f"{len(messages)} messages with their replies, {stated} new facts, 10,000 turns stored"
    yield Row("Digesting a day, until its facts are refined and in the profile", believed, "s", detail)
    yield Row("  and expanded", believed + expanded, "s", "")
