"""The conversation on screen.

It is one widget that holds finished lines. With a widget for each message, every token would lay out the whole
screen, and take its time from the model.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip

from assistant.tui.widgets.entries import Entry, Note, Reply, Said
from assistant.tui.widgets.typesetter import GUTTER, Typesetter


class Transcript(ScrollView, can_focus=False):
    """Follows the newest line until the user scrolls away from it."""

    class ReachedTop(Message):
        """Time to `prepend` earlier entries, if there are any."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.entries: list[Entry] = []
        self._drawn: dict[Entry, list[Strip]] = {}
        self._lines: list[Strip] = []
        self._typesetter: Typesetter | None = None
        self._width = 0
        self._paper = Style()
        self._following = True

    def reset(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._redraw()
        self.follow()

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._arrange()

    def prepend(self, entries: Sequence[Entry]) -> None:
        before, place = len(self._lines), self.scroll_y
        self.entries[:0] = entries
        self._arrange()
        self.scroll_to(y=place + len(self._lines) - before, animate=False, force=True)

    def swap(self, old: Entry, new: Entry | None) -> None:
        """Put an entry in another's place, if that is still on screen."""
        if old in self.entries:
            index = self.entries.index(old)
            self.entries[index : index + 1] = [new] if new else []
            self._drawn.pop(old, None)
            self._arrange()

    def cut(self, id: str) -> None:
        """Remove a message of the user's and all that follows it."""
        for index, entry in enumerate(self.entries):
            if isinstance(entry, Said) and entry.id == id:
                self.reset(self.entries[:index])
                return

    def offer_to_continue(self, id: str | None) -> None:
        """Give one reply the link that continues it, and take it from any other."""
        for entry in self.entries:
            if isinstance(entry, Reply) and entry.continuable != (entry.id == id):
                self.swap(entry, replace(entry, continuable=entry.id == id))

    @property
    def messages(self) -> list[Said]:
        return [entry for entry in self.entries if isinstance(entry, Said) and entry.id]

    def drop_before(self, first: Said) -> bool:
        """Remove all that is above a message, unless the user is reading further up or selecting."""
        if not self._following or self.text_selection or first not in self.entries:
            return False
        self.reset(self.entries[self.entries.index(first) :])
        return True

    def follow(self) -> None:
        self._following = True
        if self.scroll_y != self.max_scroll_y:
            self.scroll_to(y=self.max_scroll_y, animate=False, force=True)

    def on_mount(self) -> None:
        self._paper = self.rich_style
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._redraw))

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._redraw()
        if self._following:
            self.follow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        # Textual moves the thumb only while it shows, which is too late for a scrollbar that is about to.
        self.vertical_scrollbar.position = new_value
        self._following = new_value >= self.max_scroll_y
        if new_value < min(old_value, 1):
            self.post_message(self.ReachedTop())

    def render_line(self, y: int) -> Strip:
        row, width = y + self.scroll_offset.y, self.size.width
        if row >= len(self._lines):
            return Strip.blank(width, self._paper)
        strip = self._lines[row]
        if self.text_selection and (span := self.text_selection.get_span(row)):
            strip = self._selected(strip, *span)
        return strip.crop_extend(0, width, self._paper).apply_offsets(0, row)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        spans = ((strip.text, selection.get_span(row)) for row, strip in enumerate(self._lines))
        picked = (text[max(GUTTER, span[0]) : None if span[1] < 0 else span[1]] for text, span in spans if span)
        return "\n".join(text.rstrip() for text in picked), "\n"

    def _selected(self, strip: Strip, start: int, end: int) -> Strip:
        left = cell_len(strip.text[: max(GUTTER, start)])
        right = max(left, strip.cell_length if end < 0 else cell_len(strip.text[:end]))
        marked = Strip(Segment.apply_style(strip.crop(left, right), post_style=self.selection_style))
        return Strip.join([strip.crop(0, left), marked, strip.crop(right)])

    def _redraw(self) -> None:
        self._width = self.scrollable_content_region.width
        self._typesetter = Typesetter(self, self._width - 1) if self._width else None
        self._drawn = {}
        self._arrange()
        if self._paper != self.rich_style:
            self._paper = self.rich_style
            self.refresh()

    def _arrange(self) -> None:
        if self._typesetter is None:
            return
        lines: list[Strip] = []
        previous: Entry | None = None
        gap = Strip([])
        for entry in self.entries:
            if entry not in self._drawn:
                self._drawn[entry] = self._typesetter.lines(entry)
            if not (isinstance(entry, Note) and isinstance(previous, Note)):
                lines.append(gap)
            lines += self._drawn[entry]
            previous = entry
        old, self._lines, following = self._lines, lines, self._following
        top, height = self.scroll_offset.y, self.size.height
        for row in range(top, top + height):
            if old[row : row + 1] != lines[row : row + 1]:
                self.refresh_line(row)
        if (len(old) > height) != (len(lines) > height):
            self.virtual_size = Size(0, len(lines))
        elif len(old) != len(lines):
            # Assigning it lays out the whole screen, which is needed only when the scrollbar comes or goes.
            self.set_reactive(ScrollView.virtual_size, Size(0, len(lines)))
            self.vertical_scrollbar.window_virtual_size = len(lines)
        if following:
            self.follow()
