"""Time from Enter to the first word on screen, when the message is typed at sixty words a minute."""

import random
from collections.abc import Iterator

from bare import Bare
from first_token import REPLY_TOKENS, SETTINGS, TURNS
from lives import Homes
from pty_app import TURN_ENDED, App
from rows import Row, median, most_megabytes, ratio
from script import AROUND_TURN_20, CHAT

# Enter follows the last key as soon as any other would.
KEY_SECONDS = (0.1, 0.3)
READING_SECONDS = 1.0


def measure(homes: Homes) -> Iterator[Row]:
    home, chance = homes.of(TURNS, SETTINGS.format(REPLY_TOKENS)), random.Random(0)
    app, bare = App(home), Bare(home)
    app.terminal.expect_exact(TURN_ENDED)
    ours, warm, resident = [], [], []
    for number, text in enumerate(CHAT):
        if number in AROUND_TURN_20:
            app.rest(READING_SECONDS)
            for key in text:
                app.terminal.send(key)
                app.rest(chance.uniform(*KEY_SECONDS))
            ours.append(app.enter()[0])
            app.rest(READING_SECONDS)
            warm.append(bare.warm_first_token(app.transcript()[:-1]))
        else:
            app.exchange(text)
        resident.append(app.megabytes())
    app.close()
    yield ratio("First token, typed in the app / bare, warm and with no memory", ours, warm, at_most=2)
    yield median("  the same, in seconds", ours, "s")
    yield Row(
        "Most memory of the app and its child in that chat", max(resident), "MB", "after each turn", most_megabytes()
    )
