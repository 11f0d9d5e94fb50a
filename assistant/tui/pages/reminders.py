"""Reminders and lists."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant.core.tasks import ListItem, Reminder
from assistant.tasks.when.spoken import spoken_repeat
from assistant.tui.attempts import attempted
from assistant.tui.ink import FAINT, GUESS, MEMORY, MUTED, day_and_time, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.widgets.picker import Row


class RemindersPage(Page[Reminder | ListItem]):
    NAME = "Reminders and lists"
    EMPTY = "Nothing is waiting. Try “remind me to water the ferns tomorrow at six”, or “add oats to my shopping list”."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d", "dismiss_item", "cancel or tick off")]

    async def load(self, query: str) -> Sequence[Reminder | ListItem]:
        return await self.memory.agenda()

    def row(self, item: Reminder | ListItem) -> Row:
        if isinstance(item, Reminder):
            return ink("◷ ", GUESS) + line(item.text), ink(day_and_time(item.due_at, self.now), FAINT)
        return ink("□ ", MEMORY) + line(item.text), line(item.list_name, FAINT)

    async def detail(self, item: Reminder | ListItem) -> Content:
        if isinstance(item, ListItem):
            return stack(ink(item.text, "bold"), ink(f"On your {item.list_name} list.", MUTED))
        repeat = f", and {spoken_repeat(item.repeat)}" if item.repeat else ""
        return stack(ink(item.text, "bold"), ink(f"Due {day_and_time(item.due_at, self.now)}{repeat}.", MUTED))

    @attempted
    async def action_dismiss_item(self) -> None:
        if item := self.current:
            await self.memory.dismiss(item)
            self.reload()
