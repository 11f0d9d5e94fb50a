"""How the chat looks: its widgets, and nothing of what drives them."""

from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from assistant.tui.commands import SlashCommand, key_label
from assistant.tui.ink import FAINT, GUESS, KITH, MUTED, ink, line
from assistant.tui.paths import Offer
from assistant.tui.shell import Shell
from assistant.tui.widgets.bars import Bar, hints
from assistant.tui.widgets.picker import Picker, Row
from assistant.tui.widgets.prompt import Prompt
from assistant.tui.widgets.transcript import Transcript

_HINTS = (
    ("ctrl+j", "new line", "newline"),
    ("ctrl+n", "new", "command('new')"),
    ("ctrl+o", "conversations", "command('conversations')"),
    ("f2", "memory", "command('memory')"),
    ("f1", "help", "command('help')"),
    ("ctrl+q", "quit", "command('quit')"),
)


class ChatView(Screen[None]):
    app: Shell

    DEFAULT_CSS = """
    Transcript { height: 1fr; padding: 0 0 0 2; margin-bottom: 1; background: $background; }
    #menu { display: none; height: auto; max-height: 8; margin: 0 1; background: $surface; }
    ChatView > Prompt, ChatView > Prompt:focus {
        height: auto;
        max-height: 40%;
        margin: 0 1;
        background: $background;
        border: round $primary 60%;
        border-title-color: $text-primary;
        scrollbar-size-vertical: 1;
    }
    ChatView.incognito > Prompt { border: dashed $accent; border-title-color: $text-accent; }
    ChatView.incognito > #top { background: $accent 30%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.transcript = Transcript()
        self.menu = Picker(_menu_row, id="menu")
        self.menu.can_focus = False
        self.prompt = Prompt(self.menu)
        self.top = Bar(id="top")
        self.bottom = Bar(hints(_HINTS), id="bottom")

    def compose(self) -> ComposeResult:
        yield from (self.top, self.transcript, self.menu, self.prompt, self.bottom)

    def show_title(self, title: str, *, incognito: bool = False) -> None:
        self.set_class(incognito, "incognito")
        name = ink("INCOGNITO", f"bold {GUESS}") + ink(" nothing here is stored") if incognito else line(title, MUTED)
        self.top.show(ink("kith  ", f"bold {KITH}") + name)

    def show_state(self, *, busy: bool, editing: bool, waiting: int) -> None:
        """Make the hints and the prompt's frame say what Esc and Enter would do."""
        keys = [("escape", "stop", "back")] if busy else [("escape", "cancel", "back")] if editing else _HINTS
        self.bottom.show(hints(keys), ink(f"{waiting} waiting to be sent" if waiting else "", MUTED))
        self.prompt.border_title = "editing your last message" if editing else None


def _menu_row(command: SlashCommand | Offer) -> Row:
    if isinstance(command, Offer):
        return line(command.name), Content()
    name = ink(f"/{command.name} ", "bold") + ink(command.argument, FAINT)
    padding = Content(" " * max(1, 23 - name.cell_length))
    return name + padding + ink(command.summary, MUTED), ink(key_label(command.key), FAINT)
