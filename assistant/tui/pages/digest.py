"""What was learned and changed lately."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import Change
from assistant.tui.attempts import attempted
from assistant.tui.ink import FAINT, KITH, MEMORY, WARNING, day, ink, line
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import story
from assistant.tui.widgets.picker import Row

_STYLES = {"learned": MEMORY, "changed": KITH, "conflict": WARNING}


class DigestPage(Page[Change]):
    NAME, NOUN = "Digest", "change"
    EMPTY = "Nothing was learned or changed in the last month."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "why"), Binding("u", "undo", "undo")]

    async def load(self, query: str) -> Sequence[Change]:
        return await self.app.backend.news.digest()

    def row(self, change: Change) -> Row:
        new = ink("new  " if change.at > self.app.backend.news.away_since else "", f"bold {KITH}")
        label = "reread" if change.reread and change.kind == "changed" else change.kind
        left = ink(label.ljust(10), _STYLES[change.kind]) + line(change.text)
        return left, new + ink(day(change.at, self.now), FAINT)

    async def detail(self, change: Change) -> Content:
        return story(await self.memory.why(change.fact), await self.memory.guesses(change.fact), self.now)

    @attempted
    async def action_undo(self) -> None:
        if (change := self.current) and change.kind == "conflict":
            self.action_tab("Conflicts")
        elif change:
            await self.app.chat.watcher.take_back(change)
            self.reload()
