"""The shape that the memory screens share: a list, and the story of the item under its cursor."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.screen import Screen

from assistant.core.errors import KithError
from assistant.tui.attempts import attempted
from assistant.tui.backend.memory import MemoryBackend
from assistant.tui.ink import BAD, KITH, MUTED, count, ink, link
from assistant.tui.shell import Shell
from assistant.tui.widgets.bars import Bar, hints
from assistant.tui.widgets.dialogs import Field
from assistant.tui.widgets.picker import Picker, Row
from assistant.tui.widgets.sheet import Sheet

T = TypeVar("T")

TABS = ("Facts", "Profile", "Conflicts", "Digest", "Jobs", "People")
# The top bar's padding, and the gap between its two ends.
_TOP_MARGINS = 4


class Page(Screen[None], Generic[T]):
    """A subclass gives `load`, `row` and `detail`. Its bindings that have a description become the hints."""

    app: Shell

    NAME: ClassVar[str]
    NOUN: ClassVar[str] = ""
    EMPTY: ClassVar[str] = ""
    SEARCHABLE: ClassVar[bool] = False
    AUTO_FOCUS = "Picker"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "back"),
        Binding("slash", "search"),
        Binding("down", "to_list"),
        Binding("left", "turn(-1)", priority=True),
        Binding("right", "turn(1)", priority=True),
        *(Binding(str(number), f"tab({name!r})") for number, name in enumerate(TABS, 1)),
    ]
    SCOPED_CSS = False
    DEFAULT_CSS = """
    Page > Field { display: none; margin: 1 2 0 2; padding: 0 1; background: $surface; }
    Page > #panes { margin-top: 1; }
    Page #list { height: auto; max-height: 45%; background: $background; }
    Page #story { height: 1fr; padding: 0 0 0 2; border-top: solid $panel; }
    Page Sheet { margin-right: 1; }
    Page #story:focus { border-top: solid $primary 60%; }
    Page.-wide > #panes { layout: horizontal; }
    Page.-wide #list { width: 1fr; height: 1fr; max-height: 100%; }
    Page.-wide #story { width: 1fr; border-top: none; border-left: solid $panel; }
    Page.-wide #story:focus { border-left: solid $primary 60%; }
    Page.alone > #panes > #list { display: none; }
    Page.alone > #panes > #story { border: none; }
    """

    def __init__(self, query: str = "") -> None:
        super().__init__()
        self._search = Field(query, placeholder="Search")
        self.picker = Picker(self.row, id="list")
        self._text = Sheet()
        self._story = VerticalScroll(self._text, id="story")
        self._top, self._bottom = Bar(id="top"), Bar(id="bottom")
        self._loads = self._stories = 0
        self._zoomed = False
        self._told: T | None = None

    async def load(self, query: str) -> Sequence[T]:
        raise NotImplementedError

    def row(self, item: T) -> Row:
        raise NotImplementedError

    async def detail(self, item: T) -> Content:
        raise NotImplementedError

    @property
    def memory(self) -> MemoryBackend:
        return self.app.backend.memory

    @property
    def now(self) -> datetime:
        return self.app.backend.now()

    @property
    def current(self) -> T | None:
        return self.picker.current  # type: ignore[no-any-return]

    def compose(self) -> ComposeResult:
        yield from (self._top, self._search, Container(self.picker, self._story, id="panes"), self._bottom)

    def on_mount(self) -> None:
        self._search.display = bool(self._search.value)
        self._top.show(self._title())
        self._bottom.show(hints([*self.keys(), ("escape", "back", "back")]))
        self.reload()

    def keys(self) -> list[tuple[str, str, str]]:
        own = [binding for binding in type(self).BINDINGS if isinstance(binding, Binding) and binding.description]
        return [("slash", "find", "search")] * self.SEARCHABLE + [(b.key, b.description, b.action) for b in own]

    @attempted
    async def reload(self, select: str = "") -> None:
        """Read the items again. The cursor goes to the id `select`, or else stays with its item."""
        self._loads = mine = self._loads + 1
        items = await self.load(self._search.value)
        if mine != self._loads:
            return
        wanted = select or getattr(self.current, "id", None)
        places = (index for index, item in enumerate(items) if wanted and getattr(item, "id", None) == wanted)
        self.picker.show(items, next(places, self.picker.index))
        tally = ink(count(len(items), self.NOUN) if self.NOUN else "", MUTED)
        self._top.show(self._title(tally.cell_length), tally)
        self._arrange()

    @attempted
    async def on_picker_moved(self) -> None:
        self._stories = mine = self._stories + 1
        if (item := self.current) is None:
            story = ink("Nothing matches." if self._search.value else self.EMPTY, MUTED)
        else:
            try:
                story = await self.detail(item)
            except KithError as error:
                story = ink(str(error), BAD)
        if mine == self._stories:
            self._text.show(story)
            if item != self._told:
                self._story.scroll_home(animate=False)
            self._told = item

    def on_picker_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        """Give the story the whole screen."""
        self._zoomed = self.current is not None
        self._arrange()

    def on_input_changed(self) -> None:
        self.picker.show(self.picker.items)
        self.reload()

    def on_input_submitted(self) -> None:
        self.action_to_list()

    def action_to_list(self) -> None:
        if self._search.has_focus and self.picker.items:
            self.picker.focus()

    def action_search(self) -> None:
        if self.SEARCHABLE:
            self._search.display = True
            self.set_focus(self._search)

    def action_back(self) -> None:
        if self._zoomed:
            self._zoomed = False
            self._arrange()
        elif self._search.display:
            self._search.value, self._search.display = "", False
            self._arrange()
        else:
            self.app.back_to_chat()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("turn", "tab") or (self.NAME in TABS and not self._search.has_focus)

    def action_turn(self, step: int) -> None:
        self.action_tab(TABS[(TABS.index(self.NAME) + step) % len(TABS)])

    def action_tab(self, name: str) -> None:
        self.app.chat.open_tab(name)

    def _arrange(self) -> None:
        self._zoomed = self._zoomed and bool(self.picker.items)
        alone = self._zoomed or not self.picker.items
        if alone != self.has_class("alone") or not self._search.display:
            self.set_class(alone, "alone")
            if not (self._search.display and self._search.has_focus):
                self.set_focus(self._story if alone else self.picker)

    def _title(self, beside: int = 0) -> Content:
        title = ink("kith ", f"bold {KITH}")
        if self.NAME not in TABS:
            return title + ink(f" {self.NAME}", MUTED)
        tabs = Content()
        for number, name in enumerate(TABS, 1):
            tabs += link(ink(f" {number} {name} ", "bold reverse" if name == self.NAME else MUTED), f"tab({name!r})")
        # At 80 columns a long count leaves no room for both, and the tabs are of more use.
        fits = title.cell_length + tabs.cell_length + beside + _TOP_MARGINS <= self.app.size.width
        return title + tabs if fits else tabs
