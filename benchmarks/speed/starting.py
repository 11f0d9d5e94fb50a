"""How soon the app takes a key, and `kith --help` answers, beside empty programs on the same libraries."""

import time
from collections.abc import Iterator
from pathlib import Path

from lives import Homes
from processes import KITH, compile_kith, run_python
from pty_app import App
from rows import Row, ratio, seconds

# It has nowhere to show a key, so it answers one with the terminal's title.
EMPTY_APP = """
from textual.app import App
class Empty(App):
    def on_key(self, event): self._driver.write("\\x1b]2;§\\x07")
Empty().run()
"""
EMPTY_COMMAND = "import typer; typer.run(lambda: None)"
STARTS = 21


def measure(homes: Homes) -> Iterator[Row]:
    compile_kith()
    home = homes.of(10_000)
    pairs = [(_until_typing_works(home, KITH), _until_typing_works(home, EMPTY_APP)) for _ in range(STARTS)]
    ours, theirs = zip(*pairs, strict=True)
    yield ratio("Start until typing works / an empty Textual app", ours, theirs, at_most=1.3)
    ours, theirs = zip(*[(seconds(_help, KITH), seconds(_help, EMPTY_COMMAND)) for _ in range(STARTS)], strict=True)
    yield ratio("`kith --help` / an empty typer app", ours, theirs, at_most=1.5)


def _until_typing_works(home: Path, code: str) -> float:
    began = time.perf_counter()
    app = App(home, code)
    app.terminal.send("§")
    app.terminal.expect_exact("§", timeout=15)
    taken = time.perf_counter() - began
    app.close()
    return taken


def _help(code: str) -> None:
    run_python(code, "--help")
