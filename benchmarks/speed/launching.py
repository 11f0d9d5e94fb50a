"""From launching the app to the first word of the reply to a message that is sent at once."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from bare import BareProcess
from first_token import SETTINGS, TURNS
from lives import Homes
from processes import compile_kith
from pty_app import App
from rows import Row, paired
from script import CHAT


def measure(homes: Homes) -> Iterator[Row]:
    compile_kith()
    home = homes.of(TURNS, SETTINGS.format(4))
    bare = BareProcess(home)
    first, *later = [(_first_word(home, text), bare.first_token(text)) for text in CHAT[:6]]
    target = 2 if os.environ["KITH_PRESET"] == "medium" else None
    yield paired("Launch to the first token / a bare script's first token", later, at_most=target)
    yield paired("  a home's first, with no opening on disk", [first])


def _first_word(home: Path, text: str) -> float:
    began = time.perf_counter()
    app = App(home)
    app.paste(text)
    taken = time.perf_counter() - began
    taken += app.enter()[0]
    app.close()
    return taken
