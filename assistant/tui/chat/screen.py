"""The chat screen: where each key goes."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from assistant.tui.attempts import attempted, toast
from assistant.tui.chat.talk import Talk
from assistant.tui.chat.view import ChatView
from assistant.tui.chat.welcome import welcome
from assistant.tui.commands import COMMANDS, SlashCommand, completions, parse
from assistant.tui.ink import MUTED, ink
from assistant.tui.paths import Offer, dropped, offers
from assistant.tui.widgets.entries import Reply, Said
from assistant.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from assistant.tui.chat.actions import Actions
    from assistant.tui.chat.watcher import Watcher


class ChatScreen(ChatView):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(c.key, f"command('{c.name}')") for c in COMMANDS.values() if c.key and c.name != "quit"),
        Binding("escape", "back"),
        Binding("tab", "complete"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.talk = Talk(self)
        self.takes_keys = asyncio.Event()
        self._as_typed = ""
        """The draft whose offers of paths were turned down."""

    # These two import what is heavy, so they are first used once the memory is open.
    @cached_property
    def actions(self) -> "Actions":
        from assistant.tui.chat.actions import Actions

        return Actions(self, self.talk, self.watcher)

    @cached_property
    def watcher(self) -> "Watcher":
        from assistant.tui.chat.watcher import Watcher

        return Watcher(self, self.talk)

    def open_tab(self, name: str, query: str = "") -> None:
        from assistant.tui.pages.tabs import open_tab

        open_tab(self.app, name, query)

    def on_mount(self) -> None:
        self.set_focus(self.prompt)
        self.takes_keys.set()
        self.show_title("")
        self.top.show(right=ink("starting…", MUTED))
        self.transcript.reset([welcome()])
        self._start()

    @attempted
    async def _start(self) -> None:
        await self.app.opened()
        await self.watcher.start()

    def on_text_area_changed(self) -> None:
        draft = self.prompt.text
        found = [] if self.prompt.browsing else completions(draft) or self._paths_for(draft)
        self.menu.display = bool(found)
        if found:
            self.menu.show(found)
        if draft:
            self.talk.read_ahead(draft)

    def on_prompt_sent(self, sent: Prompt.Sent) -> None:
        text = sent.text
        if offered := completions(text):
            self._pick(self.menu.current if self.menu.items == offered else offered[0])
        elif (paths := self._paths_for(text)) and not paths[0].typed_in_full:
            self._pick(self.menu.current if self.menu.items == paths else paths[0])
        elif text[:1].strip() and (mentions := dropped(text)):
            # Some terminals type a dropped path out.
            self.prompt.write(mentions)
        elif (typed := parse(text)) and typed[0] in COMMANDS:
            self.action_command(*typed)
        elif typed:
            self.prompt.write(text)
            toast(self.app, f"There is no command /{typed[0]}. To send it as a message, put a space first.", error=True)
        elif text.strip():
            self.talk.send(text.strip("\n"))

    def on_picker_chosen(self) -> None:
        self.prompt.write("")
        self._pick(self.menu.current)

    def _paths_for(self, draft: str) -> list[Offer]:
        return [] if draft == self._as_typed else offers(draft)

    def _pick(self, command: SlashCommand | Offer) -> None:
        if isinstance(command, Offer):
            self.prompt.write(command.draft)
        elif command.argument.isalpha():
            self.prompt.write(f"/{command.name} ")
        else:
            self.action_command(command.name)

    def on_transcript_reached_top(self) -> None:
        self.talk.show_earlier()

    def action_command(self, name: str, argument: str = "") -> None:
        if name == "quit":
            self.app.exit()
        else:
            self._run(name, argument)

    @attempted
    async def _run(self, name: str, argument: str) -> None:
        await self.app.opened()
        self.app.back_to_chat()
        await self.actions.run(name, argument)

    @attempted
    async def action_undo(self, id: str) -> None:
        await self.watcher.undo(id)

    def action_source(self, reply: str, source: str) -> None:
        for entry in self.transcript.entries:
            if isinstance(entry, Reply) and entry.id == reply:
                self.actions.open_sources(entry, source)
                return

    def action_unfold(self, id: str) -> None:
        for entry in self.transcript.entries:
            if isinstance(entry, Said) and entry.id == id:
                self.transcript.swap(entry, Said(entry.text, id, whole=True))

    def action_newline(self) -> None:
        self.prompt.action_newline()

    def action_complete(self) -> None:
        if self.menu.display and isinstance(self.menu.current, Offer):
            self._pick(self.menu.current)
        elif self.menu.display:
            self.prompt.write(f"/{self.menu.current.name}{' ' * bool(self.menu.current.argument)}")

    def action_scroll(self, pages: int) -> None:
        self.transcript.scroll_relative(y=pages * max(1, self.transcript.size.height - 2), animate=False)

    def action_back(self) -> None:
        if self.menu.display and isinstance(self.menu.current, Offer):
            self._as_typed, self.menu.display = self.prompt.text, False
        elif self.menu.display:
            self.prompt.write("")
        else:
            self.talk.stop()
            self.transcript.follow()

    def action_interrupt(self) -> None:
        if selected := self.prompt.selected_text or self.get_selected_text():
            self.app.copy_to_clipboard(selected)
            self.clear_selection()
        elif self.talk.busy:
            self.talk.stop()
        elif self.prompt.text:
            self.prompt.clear()
        else:
            self.app.exit()
