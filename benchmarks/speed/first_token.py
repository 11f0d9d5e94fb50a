"""Time to the first token through `Assistant.chat`, as `kith ask` calls it: nothing is read ahead."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from bare import SYSTEM, Bare
from lives import Homes
from rows import Row, ratio
from script import AROUND_TURN_20, CHAT, NEWS, QUESTIONS

from assistant import Assistant
from assistant.core.events import Recalled, Replied, Token

TURNS = 10_000
SETTINGS = "[jobs]\nidle_seconds = 3600\n[chat]\ntemperature = 0\nreply_tokens = {}\n"
REPLY_TOKENS = 100
# Small enough to fill several times in one conversation.
SMALL_WINDOW = "[models]\ncontext_tokens = 1024\n"


@dataclass(frozen=True)
class Taken:
    seconds: float
    reply: str
    memories: list[str]


def take(kith: Assistant, text: str) -> Taken:
    began, first, reply, memories = time.perf_counter(), 0.0, "", []
    for event in kith.chat(text):
        if isinstance(event, Token):
            first = first or time.perf_counter()
        elif isinstance(event, Recalled):
            memories = [hit.text for hit in event.hits]
        elif isinstance(event, Replied):
            reply = event.text
    return Taken(first - began, reply, memories)


def measure(homes: Homes) -> Iterator[Row]:
    yield from _around_turn_20(homes)
    yield _after_a_job(homes)
    yield _as_the_window_fills(homes)


def _around_turn_20(homes: Homes) -> Iterator[Row]:
    home = homes.of(TURNS, SETTINGS.format(REPLY_TOKENS))
    plain, stuffed = Bare(home), Bare(home, long_prompts=True)
    ours, warm, changing, said = [], [], [], []
    with Assistant.open(home) as kith:
        kith.new_conversation()
        for number, text in enumerate(CHAT):
            taken = take(kith, text)
            said.append(text)
            if number + 1 in AROUND_TURN_20 or number in AROUND_TURN_20:
                rewritten = stuffed.first_token(said, "\n".join([SYSTEM, *taken.memories]))
            if number in AROUND_TURN_20:
                ours.append(taken.seconds)
                changing.append(rewritten)
                warm.append(plain.warm_first_token(said))
            said.append(taken.reply)
    yield ratio("First token, `kith ask`'s path / memories in a changing system prompt", ours, changing, at_most=0.1)
    yield ratio("First token, `kith ask`'s path / bare, warm and with no memory", ours, warm, at_most=5)


def _after_a_job(homes: Homes) -> Row:
    """The same questions are asked in two conversations, and in one each follows the digestion of a new fact."""
    times: dict[bool, list[float]] = {}
    for working in (False, True):
        with Assistant.open(homes.of(TURNS, SETTINGS.format(30))) as kith:
            kith.new_conversation()
            for news, question in zip(NEWS[:7], QUESTIONS, strict=False):
                take(kith, news)
                if working:
                    kith.run_jobs()
                    kith._home.models.unload("nli", "commonsense")
                times.setdefault(working, []).append(take(kith, question).seconds)
    return ratio("First token just after idle work / on an ordinary turn", times[True], times[False], at_most=1.5)


def _as_the_window_fills(homes: Homes) -> Row:
    """Counts the turn that fills the window and the first one in the shortened window, and reports the worse."""
    times, sizes = [], []
    with Assistant.open(homes.of(TURNS, SETTINGS.format(30) + SMALL_WINDOW)) as kith:
        kith.new_conversation()
        for question in QUESTIONS * 2:
            times.append(take(kith, question).seconds)
            window = kith._replier._window
            sizes.append(window.tokens if window else 0)
    cuts = [number for number in range(1, len(times) - 1) if sizes[number] < sizes[number - 1]]
    ordinary = [taken for number, taken in enumerate(times) if number not in cuts and number - 1 not in cuts]
    name = "First token as the window fills / on an ordinary turn"
    rows = [ratio(name, [times[cut + by] for cut in cuts], ordinary, at_most=1.5) for by in (0, 1)]
    return max(rows, key=lambda row: row.value)
