"""The list of conversations."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import ConversationEntry
from assistant.core.errors import InputError
from assistant.tui.attempts import attempted
from assistant.tui.forgetting import forget
from assistant.tui.ink import FAINT, MUTED, day, day_and_time, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import dialogue
from assistant.tui.widgets.dialogs import Ask
from assistant.tui.widgets.picker import Row


class ConversationsPage(Page[ConversationEntry]):
    NAME, NOUN, SEARCHABLE = "Conversations", "conversation", True
    EMPTY = "No conversations yet."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "resume"),
        Binding("r", "rename", "rename"),
        Binding("d", "delete", "delete"),
    ]

    async def load(self, query: str) -> Sequence[ConversationEntry]:
        return await self.app.backend.chat.listed(query)

    def row(self, listed: ConversationEntry) -> Row:
        source = "" if listed.source == "chat" else f"{listed.source}  "
        return line(listed.title or "Untitled"), ink(source + day(listed.active_at, self.now), FAINT)

    async def detail(self, listed: ConversationEntry) -> Content:
        chat = self.app.backend.chat
        turns = await (chat.around(listed.found) if listed.found else chat.ending(listed.id))
        when = ink(f"Last active {day_and_time(listed.active_at, self.now)}\n", MUTED)
        return stack(
            line(listed.title or "Untitled", "bold"), when, dialogue(turns, [listed.found] * bool(listed.found))
        )

    @attempted
    async def action_open(self) -> None:
        if listed := self.current:
            if listed.source in ("document", "notes"):
                raise InputError("That is not a chat, so it can't be resumed. Ask about it in any conversation.")
            await self.app.chat.talk.change(resume=listed.id)
            self.app.back_to_chat()

    @attempted
    async def action_rename(self) -> None:
        if (listed := self.current) and (title := await self.app.ask(Ask("Title", listed.title))):
            await self.app.backend.chat.rename(listed.id, title)
            await self.app.chat.talk.show_title()
            self.reload()

    @attempted
    async def action_delete(self) -> None:
        if listed := self.current:
            await forget(self.app, conversation=listed.id)
