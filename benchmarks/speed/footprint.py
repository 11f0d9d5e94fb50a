"""The memory of the app and its child over one long conversation."""

import statistics
from collections.abc import Iterator

from lives import SAYS, Homes, filled
from pty_app import TURN_ENDED, App
from rows import Row, most_megabytes
from script import CHAT

TURNS, STRETCH = 500, 100


def measure(homes: Homes) -> Iterator[Row]:
    app = App(homes.of(10_000, "[chat]\nreply_tokens = 4\n[jobs]\nidle_seconds = 3600\n"))
    app.terminal.expect_exact(TURN_ENDED)
    resident = []
    for number, remark in enumerate(filled(SAYS, TURNS)):
        app.exchange(remark if number % 4 else CHAT[number // 4 % len(CHAT)])
        resident.append(app.megabytes())
    app.close()
    stretches = [statistics.median(resident[start : start + STRETCH]) for start in range(0, TURNS, STRETCH)]
    detail = f"MB by each {STRETCH} turns: {', '.join(f'{size:.0f}' for size in stretches)}"
    yield Row(
        f"Most memory of the app and its child over {TURNS} turns",
        max(resident),
        "MB",
        "after each turn",
        most_megabytes(),
    )
    # The first stretch is spent filling the model's context.
    yield Row("Memory over the last 100 turns / the second 100", stretches[-1] / stretches[1], "x", detail, 1.05)
