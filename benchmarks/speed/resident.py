"""The most memory that the app and its child hold at any moment of a short chat, and of the idle work after it."""

import threading
from collections.abc import Iterator

from first_token import TURNS
from lives import Homes
from pty_app import TURN_ENDED, App
from rows import Row, most_megabytes
from script import CHAT, NEWS

from assistant.memory.store import Store

SETTINGS = "[chat]\nreply_tokens = 8\n[jobs]\nidle_seconds = 3\non_battery = true\n"
SAID = [CHAT[1], CHAT[3], NEWS[1], NEWS[9]]
"""A question that NLI checks, advice within a limit, a new fact, and a change."""
LOOK_SECONDS = 0.1


def measure(homes: Homes) -> Iterator[Row]:
    home = homes.of(TURNS, SETTINGS)
    app, store, sizes, done = App(home), Store(home), [], threading.Event()

    def watch() -> None:
        while not done.wait(LOOK_SECONDS):
            sizes.append(app.megabytes())

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    app.terminal.expect_exact(TURN_ENDED)
    for text in SAID:
        app.exchange(text)
    chatting = len(sizes)
    while any(map(store.waiting, ("extract", "refine", "expand"))):
        app.rest(1)
    done.set()
    watcher.join()
    app.close()
    for name, held in (("a chat", sizes[:chatting]), ("idle work", sizes[chatting:])):
        yield Row(
            f"Most memory of the app and its child in {name}", max(held), "MB", "ten looks a second", most_megabytes()
        )
