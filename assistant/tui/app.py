"""The app. It paints and takes typing at once; the memory opens on a thread behind it."""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.reactive import Reactive
from textual.screen import Screen

from assistant.core.errors import KithError
from assistant.core.text import printable
from assistant.tui.attempts import toast
from assistant.tui.backend.threads import in_thread
from assistant.tui.chat.screen import ChatScreen
from assistant.tui.commands import COMMANDS
from assistant.tui.shell import Shell
from assistant.tui.themes import DARK, LIGHT

if TYPE_CHECKING:
    from assistant import Assistant
    from assistant.tui.backend.connection import Backend

_ACTIVITY = (events.Key, events.Paste, events.MouseDown, events.MouseScrollUp, events.MouseScrollDown)


class KithApp(Shell):
    TITLE = "Kith"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", priority=True)]
    CSS = """
    Bar { height: 1; padding: 0 1; }
    #top { background: $surface; }
    Picker, Transcript, VerticalScroll {
        overflow-x: hidden;
        scrollbar-size-vertical: 1;
        scrollbar-color: $panel;
        scrollbar-background: $foreground 0%;
        scrollbar-gutter: stable;
    }
    """

    theme = Reactive(DARK.name, init=False)
    """With `init`, Textual would parse every style and paint the screen a second time as it starts."""
    chat: ChatScreen

    def __init__(self, open_assistant: Callable[[], "Assistant"], theme: str = "") -> None:
        super().__init__()
        self._open_assistant = open_assistant
        self._wanted_theme = theme or DARK.name
        self.failure = ""
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.stylesheet.set_variables(self.get_css_variables())
        if self._wanted_theme in self.available_themes:
            self.theme = self._wanted_theme

    def get_default_screen(self) -> ChatScreen:
        self.chat = ChatScreen()
        return self.chat

    def on_ready(self) -> None:
        self.run_worker(self._open())
        if self.theme != self._wanted_theme:
            toast(self, f"There is no theme '{self._wanted_theme}'. Choose one with /theme.", error=True)

    async def _open(self) -> None:
        def connect() -> "Backend":
            # First, since it starts the models, which load while the rest is imported.
            kith = self._open_assistant()
            from assistant.tui.backend.connection import Backend

            # Now, and not in the middle of the first reply.
            import_module("assistant.tui.chat.actions")
            return Backend(kith)

        try:
            self.backend = await in_thread(connect)
        except KithError as error:
            self.failure = printable(str(error))
            self.exit(return_code=1)
            return
        if not gc.isenabled():
            # So that no collection during a reply has to walk through everything that was imported.
            gc.freeze()
            gc.enable()
        self._opened.set()

    def close_backend(self) -> None:
        if self._opened.is_set():
            self._opened.clear()
            self.backend.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, _ACTIVITY) and not event.is_forwarded:
            # Textual would drop what was typed while the app was starting.
            await self.chat.takes_keys.wait()
            if self._opened.is_set():
                self.backend.touch()
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in COMMANDS.values():
            yield SystemCommand(f"/{command.name}", command.summary, partial(self.chat.action_command, command.name))

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(text)
        # The Terminal of macOS ignores the escape sequence that does it elsewhere.
        if sys.platform == "darwin" and not self.is_headless:
            subprocess.run(
                ["/usr/bin/pbcopy"], input=text.encode(), env=os.environ | {"LC_ALL": "en_US.UTF-8"}, check=False
            )
