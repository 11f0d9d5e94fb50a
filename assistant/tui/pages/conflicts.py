"""Facts that disagree, where Kith was not sure enough to choose."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import Conflict
from assistant.tui.attempts import attempted
from assistant.tui.ink import FAINT, MUTED, day, heading, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.widgets.picker import Row


class ConflictsPage(Page[Conflict]):
    NAME, NOUN = "Conflicts", "conflict"
    EMPTY = "Nothing to settle. When two facts disagree and Kith can't tell which holds, it keeps both and asks here."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "settle('older')", "older is true"),
        Binding("n", "settle('newer')", "newer is true"),
        Binding("b", "settle('both')", "both are"),
    ]

    async def load(self, query: str) -> Sequence[Conflict]:
        return await self.memory.conflicts()

    def row(self, conflict: Conflict) -> Row:
        return line(conflict.older.text) + ink("  or  ", FAINT) + line(conflict.newer.text), Content()

    async def detail(self, conflict: Conflict) -> Content:
        parts = [ink(conflict.rationale, MUTED)]
        for name, fact in (("Older", conflict.older), ("Newer", conflict.newer)):
            parts += [heading(name) + ink(f"  {day(fact.said_at, self.now)}", MUTED), ink(fact.text, "bold")]
            parts += [line(f"“{fact.quote}”", MUTED)] * (fact.quote not in ("", fact.text))
        return stack(*parts)

    @attempted
    async def action_settle(self, keep: Literal["older", "newer", "both"]) -> None:
        if conflict := self.current:
            await self.memory.settle(conflict.id, keep)
            self.app.chat.watcher.look_now()
            self.reload()
