"""The agenda, and the lists."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant.core.agenda import AgendaEntry, clock_of
from assistant.core.errors import InputError
from assistant.core.tasks import ListItem
from assistant.language.when.spoken import spoken_day, spoken_repeat
from assistant.tui.attempts import attempted
from assistant.tui.ink import FAINT, GUESS, KITH, MEMORY, MUTED, WARNING, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.widgets.picker import Row

_MARKS = {"reminder": ("◷", GUESS), "event": ("▪", KITH), "plan": ("▸", MEMORY), "occasion": ("★", WARNING)}
_TOLD = "You told me this. Tell me if it changes, or correct it under /memory."
_ORIGINS = {
    "reminder": "A reminder.",
    "event": "From your calendar. Change it there, and import the file again.",
    "plan": _TOLD,
    "occasion": _TOLD,
}


class AgendaPage(Page[AgendaEntry | ListItem]):
    NAME = "Agenda"
    EMPTY = (
        "Nothing is coming up. Try “remind me to water the ferns tomorrow at six”, or /import a calendar's .ics file."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d", "dismiss_item", "cancel or tick off")]

    async def load(self, query: str) -> Sequence[AgendaEntry | ListItem]:
        return await self.memory.agenda()

    def row(self, item: AgendaEntry | ListItem) -> Row:
        if isinstance(item, ListItem):
            return ink("□ ", MEMORY) + line(item.text), line(item.list_name, FAINT)
        mark, colour = _MARKS[item.kind]
        year = f" {item.day:%Y}" if item.day and (item.day - self.now.date()).days > 300 else ""
        return ink(f"{mark} ", colour) + line(item.text), ink(
            f"{item.day:%a %d %b}{year} {clock_of(item)}".strip(), FAINT
        )

    async def detail(self, item: AgendaEntry | ListItem) -> Content:
        if isinstance(item, ListItem):
            return stack(ink(item.text, "bold"), ink(f"On your {item.list_name} list.", MUTED))
        day = spoken_day(item.day or self.now.date(), self.now.date()).removeprefix("on ")
        when = ", ".join(filter(None, (day, clock_of(item), spoken_repeat(item.repeat or ""))))
        return stack(ink(item.text, "bold"), f"{when[0].upper()}{when[1:]}.", "", ink(_ORIGINS[item.kind], MUTED))

    @attempted
    async def action_dismiss_item(self) -> None:
        if isinstance(item := self.current, AgendaEntry) and item.kind != "reminder":
            raise InputError(_ORIGINS[item.kind])
        if item:
            await self.memory.dismiss(item)
            self.reload()
