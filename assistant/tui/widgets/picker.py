"""A list that draws only the rows in view, so that ten thousand cost no more than ten."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from assistant.tui.ink import KITH, ink
from assistant.tui.widgets.bars import spread

Row = tuple[Content, Content]
"""What is shown at the left and at the right end of a row."""


class Picker(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    class Moved(Message):
        """The cursor is on another item."""

    class Chosen(Message):
        """Enter or a double click."""

    def __init__(self, row: Callable[[Any], Row], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._row = row
        self.items: Sequence[Any] = ()
        self.index = 0

    @property
    def current(self) -> Any:
        return self.items[self.index] if self.items else None

    def show(self, items: Sequence[Any], index: int = 0) -> None:
        self.items = items
        self.virtual_size = Size(0, len(items))
        self._place(index)

    def action_move(self, step: int) -> None:
        self._place(self.index + step)

    def action_page(self, step: int) -> None:
        self._place(self.index + step * self.size.height)

    def action_jump(self, index: int) -> None:
        self._place(index % max(1, len(self.items)))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen())

    def on_click(self, click: events.Click) -> None:
        if (offset := click.get_content_offset(self)) and (index := offset.y + self.scroll_offset.y) < len(self.items):
            self._place(index)
            if click.chain == 2 or not self.can_focus:
                self.action_choose()

    def on_resize(self) -> None:
        self._reveal()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self.items) or width < 4:
            return Strip.blank(width, self.rich_style)
        here = index == self.index
        style = self.visual_style + Style.parse("on $primary 16%") if here else self.visual_style
        content = ink("▌ " if here else "  ", KITH) + spread(*self._row(self.items[index]), width - 3)
        return Visual.to_strips(self, content, width, 1, style, pad=True)[0]

    def _place(self, index: int) -> None:
        self.index = max(0, min(index, len(self.items) - 1))
        self._reveal()
        self.refresh()
        self.post_message(self.Moved())

    def _reveal(self) -> None:
        self.scroll_to_region(Region(0, self.index, 1, 1), animate=False, immediate=True, force=True)
