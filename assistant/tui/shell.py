"""What any screen may ask of the app and of the chat behind it. No screen imports the app, or the chat's screen."""

import asyncio
from typing import TYPE_CHECKING, Protocol, TypeVar

from textual.app import App

from assistant.core.events import Progress, Rest
from assistant.tui.waiting import Paces
from assistant.tui.widgets.prompt import Prompt
from assistant.tui.widgets.transcript import Transcript

if TYPE_CHECKING:
    from assistant import Change
    from assistant.tui.backend.connection import Backend
    from assistant.tui.widgets.dialogs import Dialog

T = TypeVar("T")


class Conversing(Protocol):
    @property
    def busy(self) -> bool: ...
    async def hush(self) -> None: ...
    async def change(self, *, resume: str = "", incognito: bool = False) -> None: ...
    async def reload(self) -> None: ...
    async def show_title(self) -> None: ...
    def read_ahead(self, draft: str = "") -> None: ...


class Watching(Protocol):
    work: Progress | Rest
    paces: Paces

    async def look(self) -> object: ...
    def look_now(self) -> None: ...
    def find_model(self) -> None: ...
    async def take_back(self, change: "Change") -> None: ...


class ChatParts(Protocol):
    prompt: Prompt
    transcript: Transcript

    @property
    def talk(self) -> Conversing: ...
    @property
    def watcher(self) -> Watching: ...
    def open_tab(self, name: str, query: str = "") -> None: ...


class Shell(App[None]):
    backend: "Backend"
    """There once `opened` has returned."""
    chat: ChatParts

    def __init__(self) -> None:
        super().__init__()
        self._opened = asyncio.Event()

    async def opened(self) -> "Backend":
        await self._opened.wait()
        return self.backend

    async def ask(self, dialog: "Dialog[T]") -> T | None:
        """Put a question from within a worker, and wait for the answer."""
        answer: T | None = await self.push_screen_wait(dialog)
        return answer

    @property
    def at_chat(self) -> bool:
        return len(self.screen_stack) == 1

    def back_to_chat(self) -> None:
        while not self.at_chat:
            self.pop_screen()
