"""What Kith believes, and the user's say over it."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant.core.errors import InputError
from assistant.core.records import Fact
from assistant.tui import files
from assistant.tui.attempts import attempted, toast
from assistant.tui.forgetting import forget
from assistant.tui.ink import FAINT, day, ink
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import fact_line, story
from assistant.tui.widgets.dialogs import Ask, Choose
from assistant.tui.widgets.picker import Row


class FactsPage(Page[Fact]):
    NAME, NOUN, SEARCHABLE = "Facts", "fact", True
    EMPTY = "No facts yet. Tell Kith about yourself, and it finds them while you are idle.\nOr press i to import."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "edit"),
        Binding("p", "pin", "pin"),
        Binding("w", "retract", "wrong"),
        Binding("f", "forget", "forget"),
        Binding("u", "undo", "undo"),
        Binding("h", "history", "past"),
        Binding("i", "import", "import"),
        Binding("x", "export", "export"),
        Binding("g", "retract_guess", "wrong guess"),
    ]

    _history = False

    async def load(self, query: str) -> Sequence[Fact]:
        return await self.memory.facts(query, history=self._history)

    def row(self, fact: Fact) -> Row:
        return fact_line(fact), ink(day(fact.said_at, self.now), FAINT)

    async def detail(self, fact: Fact) -> Content:
        return story(await self.memory.why(fact.id), await self.memory.guesses(fact.id), self.now)

    def action_history(self) -> None:
        self._history = not self._history
        self.reload()

    @attempted
    async def action_edit(self) -> None:
        if fact := self.current:
            text = await self.app.ask(Ask("Put it in your own words", fact.text))
            if text and text != fact.text:
                self.reload((await self.memory.edit(fact.id, text)).id)

    @attempted
    async def action_pin(self) -> None:
        if fact := self.current:
            await self.memory.pin(fact.id, not fact.pinned)
            self.reload()

    @attempted
    async def action_retract(self) -> None:
        if fact := self.current:
            await self.memory.retract(fact.id)
            self._history = True
            self.reload()

    @attempted
    async def action_retract_guess(self) -> None:
        if fact := self.current:
            if not (guesses := await self.memory.guesses(fact.id)):
                raise InputError("Kith has guessed nothing from that fact.")
            if (index := await self.app.ask(Choose("Which guess is wrong?", [g.text for g in guesses]))) is not None:
                await self.memory.retract(guesses[index].id)
                self.reload()

    @attempted
    async def action_forget(self) -> None:
        if fact := self.current:
            await forget(self.app, [fact.id])

    @attempted
    async def action_undo(self) -> None:
        if fact := self.current:
            restored = await self.memory.undo_about(fact.id)
            toast(self.app, f"True again: {' '.join(fact.text for fact in restored)}")
            self.reload(restored[0].id if restored else "")

    @attempted
    async def action_import(self) -> None:
        await files.import_file(self.app)
        self.reload()

    @attempted
    async def action_export(self) -> None:
        await files.export_file(self.app)
