"""The commands and keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from assistant.tui.commands import GROUPS, key_label
from assistant.tui.ink import KITH, MEMORY, MUTED, heading, ink, stack
from assistant.tui.widgets.bars import Bar, hints

_KEYS = (
    ("enter", "Send"),
    ("^j or shift+enter", "New line"),
    ("esc", "Stop the reply, or go back"),
    ("↑ ↓", "Earlier messages"),
    ("page up, page down", "Scroll"),
    ("tab", "Complete a command or an @path; elsewhere, change pane"),
    ("^p", "Command palette"),
    ("^c", "Copy the selection; else stop, clear the draft or quit"),
)
_NAME_WIDTH, _KEY_WIDTH = 22, 4


class HelpScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,f1", "dismiss")]
    DEFAULT_CSS = "HelpScreen VerticalScroll { padding-left: 2; }"

    def compose(self) -> ComposeResult:
        parts = [heading("Keys"), *(ink(keys.ljust(_NAME_WIDTH), MEMORY) + ink(does, MUTED) for keys, does in _KEYS)]
        for group, commands in GROUPS.items():
            parts.append(heading(group))
            for command in commands:
                key = ink(key_label(command.key).ljust(_KEY_WIDTH), MEMORY)
                parts.append(ink(command.usage.ljust(_NAME_WIDTH)) + key + ink(command.summary, MUTED))
        yield Bar(ink("kith  ", f"bold {KITH}") + ink("Help", MUTED), id="top")
        yield VerticalScroll(Static(stack(*parts)))
        yield Bar(ink("↑↓ scroll  ", MUTED) + hints([("escape", "back", "dismiss")]), id="bottom")
