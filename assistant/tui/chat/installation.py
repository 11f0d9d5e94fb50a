"""Setting up the models. It outlasts its screen, so that the user can chat while the rest arrives."""

from collections.abc import Callable
from functools import partial

from assistant import SetupEvent, SetupPlan
from assistant.core.cancel import Cancelled
from assistant.core.errors import KithError
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.tui.attempts import attempted
from assistant.tui.chat.view import ChatView
from assistant.tui.pages.setup import SetupScreen
from assistant.tui.widgets.entries import Note


class Installer:
    def __init__(self, screen: ChatView, show_status: Callable[[], None]) -> None:
        self._screen, self.app, self._show_status = screen, screen.app, show_status
        self._models = screen.app.backend.models
        self.running = False
        self.can_chat = False
        self.latest: dict[ModelRole, SetupEvent] = {}
        """Where each model stands."""
        self.notices: list[str] = []
        self.status = ""

    async def offer(self) -> None:
        """At start: open set-up if there is nothing to chat with, or point to it if something else is missing."""
        self.can_chat = await self._models.can_chat()
        if not self.can_chat:
            self.show()
        elif not await self._models.can_learn():
            text = "Kith needs one more model to check facts, and until then keeps only your own sentences."
            self._screen.transcript.add(Note(text, "warning", "/models", "command('models')"))

    def show(self) -> None:
        if not self.running:
            self.latest, self.notices = {}, []
        self.app.push_screen(SetupScreen(self))

    def start(self, plan: SetupPlan) -> None:
        self.running, self.latest, self.notices = True, {}, []
        self._install(plan)

    @attempted
    async def _install(self, plan: SetupPlan) -> None:
        try:
            await self._models.install(plan, partial(self._screen.call_later, self._hear))
        except Cancelled:
            self._screen.call_later(self._notice, "Set-up was stopped. It will resume where it left off.")
        except KithError as error:
            self._screen.call_later(self._notice, str(error))
        can_chat = await self._models.can_chat()
        # Through the same queue as the events, so that it comes after the last of them.
        self._screen.call_later(self._finish, can_chat)

    def _hear(self, event: SetupEvent) -> None:
        if event.kind == "chat_ready":
            self.can_chat = True
            self.app.chat.watcher.find_model()
            self.app.chat.talk.read_ahead()
        else:
            self.latest[event.role] = event
        if event.kind in ("notice", "missing"):
            self._notice(event.message)
        share = f" {event.done_bytes / event.total_bytes:.0%}" if event.total_bytes else ""
        self.status = f"installing the {ROLE_NAMES[event.role]}{share}"
        self._redraw()

    def _notice(self, text: str) -> None:
        self.notices.append(text)
        if not isinstance(self.app.screen, SetupScreen):
            self._screen.transcript.add(Note(text, "warning"))

    def _finish(self, can_chat: bool) -> None:
        self.running, self.can_chat, self.status = False, can_chat, ""
        self.latest = {role: event for role, event in self.latest.items() if event.kind != "progress"}
        self.app.backend.touch()
        self.app.chat.watcher.find_model()
        self._redraw()

    def _redraw(self) -> None:
        self._show_status()
        for screen in self.app.screen_stack:
            if isinstance(screen, SetupScreen):
                screen.redraw()
