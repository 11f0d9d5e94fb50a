"""The memories behind a reply, each with where it came from."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant.core.events import Source
from assistant.tui.attempts import attempted
from assistant.tui.forgetting import forget
from assistant.tui.ink import FAINT, MUTED, day, day_and_time, ink, line, speaker_name, stack
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import dialogue, story
from assistant.tui.widgets.picker import Row


class SourcesPage(Page[Source]):
    NAME = "The memories behind this reply"
    EMPTY = "No memory was put in front of the model for this reply."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "open"), Binding("f", "forget", "forget")]

    def __init__(self, sources: Sequence[Source], first: str = "") -> None:
        super().__init__()
        self._sources = sources
        self.picker.items = sources
        self.picker.index = next((index for index, source in enumerate(sources) if source.id == first), 0)

    async def load(self, query: str) -> Sequence[Source]:
        return await self.app.backend.chat.still_stored(self._sources)

    def row(self, source: Source) -> Row:
        kind = source.kind.capitalize() if source.kind in ("fact", "profile") else speaker_name(source.speaker)
        return line(kind, MUTED) + " " * max(2, 9 - len(kind)) + line(source.text), ink(
            day(source.said_at, self.now), FAINT
        )

    async def detail(self, source: Source) -> Content:
        if source.kind == "fact":
            return story(await self.memory.why(source.id), await self.memory.guesses(source.id), self.now)
        if turns := await self.app.backend.chat.around(source.id):
            when = ink(f"Said {day_and_time(source.said_at, self.now)}\n", MUTED)
            return stack(when, dialogue(turns, [source.id], source.text))
        return ink(source.text)

    @attempted
    async def action_forget(self) -> None:
        if source := self.current:
            await forget(self.app, [source.id])
