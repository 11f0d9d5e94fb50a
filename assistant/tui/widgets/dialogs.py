"""Small questions, asked over a screen."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Static

from assistant.core.cancel import Cancel
from assistant.core.events import Progress
from assistant.core.text import printable
from assistant.tui.ink import KITH, MUTED, ink, line, meter
from assistant.tui.widgets.bars import hints
from assistant.tui.widgets.picker import Picker, Row
from assistant.tui.widgets.sheet import Sheet

T = TypeVar("T")

_CANCEL = ("escape", "cancel", "cancel")


class Field(Input):
    """One line of input."""

    def __init__(self, value: str = "", **options: Any) -> None:
        super().__init__(printable(value), select_on_focus=False, compact=True, **options)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(" ".join(event.text.splitlines()))


class Paths(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        with suppress(OSError, RuntimeError, ValueError):
            path = Path(value).expanduser()
            if path.name and value.endswith(path.name):
                names = sorted(child.name for child in path.parent.iterdir() if child.name.startswith(path.name))
                return printable(value + names[0].removeprefix(path.name)) if names else None
        return None


class Dialog(ModalScreen[T | None]):
    """Esc answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "cancel")]
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; }
    Dialog > Vertical {
        width: 76; max-width: 96%; height: auto; padding: 0 2;
        background: $surface; border: round $primary 60%;
        & > * { margin-top: 1; }
        & > #title { margin-top: 0; }
    }
    Dialog VerticalScroll, Dialog Picker { height: auto; max-height: 55vh; background: $surface; }
    Dialog Field, Dialog Field:focus { background: $panel; padding: 0 1; }
    """

    def __init__(self, title: str, parts: Sequence[Widget], keys: Sequence[tuple[str, str, str]]) -> None:
        super().__init__()
        footer = Static(hints(keys))
        footer.auto_links = False
        self._parts = [Static(line(title, f"bold {KITH}"), id="title"), *parts, footer]

    def compose(self) -> ComposeResult:
        yield Vertical(*self._parts)

    def action_cancel(self) -> None:
        self.answer(None)

    def answer(self, value: T | None) -> None:
        # A second key may arrive before the dialog has gone.
        if self.app.screen is self:
            self.dismiss(value)


class Confirm(Dialog[bool]):
    """Only `y` agrees, so that a stray Enter destroys nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "cancel")]

    def __init__(self, title: str, body: Content, verb: str) -> None:
        super().__init__(title, [VerticalScroll(Sheet(body))], [("y", verb, "agree"), _CANCEL])

    def action_agree(self) -> None:
        self.answer(True)


class ConfirmSome(Dialog[list[int]]):
    """Like `Confirm`, with options that start ticked. Answers with the positions of those that were unticked."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "cancel"), Binding("space", "tick")]
    AUTO_FOCUS = "Picker"
    DEFAULT_CSS = "ConfirmSome VerticalScroll, ConfirmSome Picker { max-height: 28vh; }"

    def __init__(self, title: str, body: Content, lead: str, options: Sequence[tuple[str, str]], verb: str) -> None:
        """Each option is a text, and a remark for its right end."""
        self._picker = Picker(self._row)
        self._options, self._unticked = options, set[int]()
        parts = [VerticalScroll(Sheet(body)), Static(ink(lead, "bold")), self._picker]
        super().__init__(title, parts, [("space", "untick", "tick"), ("y", verb, "agree"), _CANCEL])

    def on_mount(self) -> None:
        self._picker.show(range(len(self._options)))

    def action_tick(self) -> None:
        self._unticked ^= {self._picker.index}
        self._picker.refresh()

    def action_agree(self) -> None:
        self.answer(sorted(self._unticked))

    def _row(self, index: int) -> Row:
        text, remark = self._options[index]
        return ink("[ ] " if index in self._unticked else "[x] ", KITH) + line(text), line(remark, MUTED)


class Ask(Dialog[str]):
    def __init__(self, title: str, value: str = "", *, note: str = "", secret: bool = False, path: bool = False):
        self._field = Field(value, password=secret, suggester=Paths() if path else None)
        parts = [*([Static(ink(note, MUTED))] if note else []), self._field]
        super().__init__(title, parts, [("enter", "accept", "accept"), _CANCEL])

    def on_mount(self) -> None:
        self._field.action_end()

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        self.answer(self._field.value if self._field.value.strip() else None)


class Choose(Dialog[int]):
    """Answers with the position of an option. `moved` hears of each that the cursor passes."""

    def __init__(
        self, title: str, options: Sequence[str], index: int = 0, moved: Callable[[int], None] | None = None
    ) -> None:
        self._picker = Picker(lambda option: (line(option), Content()))
        self._options, self._index, self._moved = options, index, moved
        super().__init__(title, [self._picker], [("enter", "choose", "choose"), _CANCEL])

    def on_mount(self) -> None:
        self._picker.show(self._options, self._index)

    def on_picker_moved(self) -> None:
        if self._moved:
            self._moved(self._picker.index)

    def on_picker_chosen(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        self.answer(self._picker.index)


class Tick(Dialog[list[int]]):
    """Answers with the positions of the options that were ticked, or else of the one under the cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "tick")]

    def __init__(self, title: str, options: Sequence[str]) -> None:
        self._picker = Picker(self._row)
        self._options, self._ticked = options, set[int]()
        super().__init__(title, [self._picker], [("space", "tick", "tick"), ("enter", "accept", "accept"), _CANCEL])

    def on_mount(self) -> None:
        self._picker.show(range(len(self._options)))

    def on_picker_chosen(self) -> None:
        self.action_accept()

    def action_tick(self) -> None:
        self._ticked ^= {self._picker.index}
        self._picker.refresh()

    def action_accept(self) -> None:
        self.answer(sorted(self._ticked) or [self._picker.index])

    def _row(self, index: int) -> Row:
        return ink("[x] " if index in self._ticked else "[ ] ", KITH) + line(self._options[index]), Content()


class Wait(Dialog[None]):
    """Holds the screen while something slow is done. Esc throws `stop`, if there is one."""

    def __init__(self, title: str, stop: Cancel | None = None) -> None:
        self._stop, self._progress = stop, Static(ink("One moment…", MUTED))
        super().__init__(title, [self._progress], [("escape", "stop", "cancel")] if stop else [])

    def report(self, progress: Progress) -> None:
        """May be called from any thread."""
        share = progress.done / progress.total if progress.total else 0
        bar = meter(share, 40) + f" {share:.0%}" if progress.total else ink(f"{progress.done:,}", MUTED)
        self.call_later(self._progress.update, bar)

    def action_cancel(self) -> None:
        if self._stop:
            self._stop.cancel()

    async def during(self, app: App[Any], work: Awaitable[T]) -> T:
        await app.push_screen(self)
        try:
            return await work
        finally:
            self.answer(None)
