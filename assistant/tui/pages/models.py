"""The chat models that can be used, and switching between them."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import ModelEntry
from assistant.tui.attempts import attempted, toast
from assistant.tui.ink import FAINT, KITH, MUTED, WARNING, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.switching import switch_model
from assistant.tui.widgets.dialogs import Confirm, Wait
from assistant.tui.widgets.picker import Row


class ModelsPage(Page[ModelEntry]):
    NAME, NOUN, SEARCHABLE = "Chat model", "model", True
    EMPTY = (
        "No chat model was found, in Kith's folder or in Ollama's, LM Studio's or Hugging Face's. /models sets one up."
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "use"), Binding("d", "remove", "remove")]

    async def load(self, query: str) -> Sequence[ModelEntry]:
        return await self.app.backend.models.chat_models(query)

    def row(self, item: ModelEntry) -> Row:
        name = ink("● ", KITH) + line(item.name, "bold") if item.in_use else ink("  ") + line(item.name)
        return name, ink(item.place, WARNING if item.note else FAINT)

    async def detail(self, item: ModelEntry) -> Content:
        marks = " · ".join(filter(None, ["in use" * item.in_use, item.place, item.licence]))
        return stack(ink(item.name, "bold"), ink(marks, MUTED), ink(item.source, MUTED), "", ink(item.note, WARNING))

    def action_open(self) -> None:
        if item := self.current:
            self._use(item)

    @attempted
    async def _use(self, item: ModelEntry) -> None:
        await switch_model(self.app, item.id)
        self.app.back_to_chat()

    @attempted
    async def action_remove(self) -> None:
        if not (item := self.current):
            return
        question = Confirm(f"Remove {item.name}?", ink("Its files are deleted, for every home."), "remove")
        # One that can't be removed needs no question: the attempt says why.
        if item.in_use or not item.in_catalogue or await self.app.ask(question):
            await Wait("Removing").during(self.app, self.app.backend.models.remove(item.id))
            toast(self.app, f"Removed {item.name}.")
            self.reload()
