"""What the commands share: opening the home, and printing text, tables, JSON and progress."""

import gc
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.core.text import printable

if TYPE_CHECKING:
    from assistant import Assistant
    from assistant.core.events import Progress

KeepSecret = Annotated[bool, typer.Option("--keep-secret", help="Store a password, PIN or key as it is.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

SHORT_ID = 8


def open_kith(message: str | None = None) -> "Assistant":
    """Given the message that is to be sent, its models start to load first."""
    if "assistant.api.assistant" not in sys.modules:
        # Importing makes many objects and no garbage. Frozen, they are not walked through again, even at exit.
        gc.disable()
        if message is not None:
            from assistant import preload_models

            preload_models(message)
        import_module("assistant.api.assistant")
        gc.freeze()
        gc.enable()
    from assistant import Assistant

    return Assistant.open()


def say(text: str = "", *, aside: bool = False) -> None:
    """Print a line with no markup and no escape sequences. An aside goes to standard error."""
    print(printable(text), file=sys.stderr if aside else sys.stdout, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=_iso))


def _iso(value: date) -> str:
    return value.isoformat()


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns on a terminal; in a pipe, one tab-separated line for each row."""
    if not sys.stdout.isatty():
        for row in rows:
            say("\t".join(" ".join(cell.split()) for cell in row))
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)


@contextmanager
def progress_bars() -> Iterator[Callable[["Progress"], None]]:
    """A bar on standard error for each name that reports progress."""
    from rich.console import Console
    from rich.progress import BarColumn, Task, TaskID, TaskProgressColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars
    from rich.text import Text

    from assistant.tui.waiting import Paces

    class TimeLeft(TimeRemainingColumn):
        """Rich's own estimate goes by the last half minute, which misleads when jobs take turns."""

        def render(self, task: Task) -> Text:
            left = paces.time_left(task.description, int(task.remaining or 0))
            return Text(left, "progress.remaining") if left else super().render(task)

    console, paces = Console(stderr=True), Paces()
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeLeft())
    with Bars(*columns, console=console, disable=not console.is_terminal) as bars:
        tasks: dict[str, TaskID] = {}

        def report(progress: "Progress") -> None:
            paces.note(progress)
            if progress.name not in tasks:
                tasks[progress.name] = bars.add_task(progress.name)
            bars.update(tasks[progress.name], completed=progress.done, total=progress.total or None)

        yield report
