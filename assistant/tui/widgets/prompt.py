"""Where the user types."""

from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea

from assistant.core.text import printable
from assistant.tui.commands import parse
from assistant.tui.paths import dropped
from assistant.tui.widgets.picker import Picker


class Prompt(TextArea):
    """A draft of any number of lines. Up and down move through `menu` while it shows, else through the history."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "screen.scroll(-1)", show=False),
        Binding("pagedown", "screen.scroll(1)", show=False),
    ]

    class Sent(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self, menu: Picker) -> None:
        super().__init__(highlight_cursor_line=False, placeholder="Say something, or type / for commands")
        # A blinking cursor would wake an idle Kith twice a second.
        self.cursor_blink = False
        self._menu = menu
        self._sent: list[str] = []
        self._back = 0
        self._unsent = ""

    @property
    def browsing(self) -> bool:
        """Whether the draft is an entry of the history, as yet unchanged."""
        return self._back > 0 and self.text == self._sent[-self._back]

    def write(self, text: str) -> None:
        """Replace the draft, and drop the undo history with it."""
        self.load_text(printable(text))
        self.move_cursor(self.document.end)

    def set_history(self, messages: Iterable[str]) -> None:
        self._sent, self._back, self._unsent = [], 0, ""
        for message in messages:
            self.add_history(message)

    def add_history(self, message: str) -> None:
        self._back = 0
        if self._sent[-1:] != [message := printable(message)]:
            self._sent.append(message)

    def amend_history(self, message: str, amended: str) -> None:
        self._sent = [printable(amended) if sent == printable(message) else sent for sent in self._sent]

    def action_newline(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)

    def action_cursor_up(self, select: bool = False) -> None:
        if self._menu.display:
            self._menu.action_move(-1)
        elif not select and (self.browsing or self.navigator.is_first_wrapped_line(self.cursor_location)):
            self._browse(1)
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if self._menu.display:
            self._menu.action_move(1)
        elif not select and self.browsing:
            self._browse(-1)
        else:
            super().action_cursor_down(select)

    def _browse(self, step: int) -> None:
        if not self.browsing:
            self._back, self._unsent = 0, self.text
        if self._back + step <= len(self._sent):
            self._back += step
            self.write(self._sent[-self._back] if self._back else self._unsent)

    def on_key(self, event: events.Key) -> None:
        # Not bindings, which run only after any letters that follow at once have been put in.
        if event.key in ("ctrl+j", "shift+enter", "alt+enter"):
            self.action_newline()
            event.stop().prevent_default()
        elif event.key == "enter":
            text = self.text
            self.write("")
            self.post_message(self.Sent(text))
            event.stop().prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        before = self.get_text_range((0, 0), self.selection.start)
        # After a command or an `@`, a path is wanted as it is.
        if not (parse(self.text.strip()) or before.endswith(("@", '@"', "`"))) and (mentions := dropped(event.text)):
            event.text = " " * bool(before[-1:].strip()) + mentions
        event.stop()
