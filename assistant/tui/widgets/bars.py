"""The lines at the top and the bottom of a screen."""

from collections.abc import Iterable

from textual.content import Content
from textual.widget import Widget

from assistant.tui.commands import key_label
from assistant.tui.ink import KITH, MUTED, ink, link


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one gives way first."""
    right = right.truncate(width, ellipsis=True)
    room = width - right.cell_length - (2 if right else 0)
    left = left.truncate(room, ellipsis=True) if room > 0 else Content()
    return left + " " * (width - left.cell_length - right.cell_length) + right


def hints(keys: Iterable[tuple[str, str, str]]) -> Content:
    """A clickable reminder for each key, label and action."""
    return Content("  ").join(
        link(ink(key_label(key), f"bold {KITH}") + ink(f" {label}", MUTED), action) for key, label, action in keys
    )


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, left: Content | None = None, *, id: str) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.left, self.right = left or Content(), Content()

    def show(self, left: Content | None = None, right: Content | None = None) -> None:
        self.left = self.left if left is None else left
        self.right = self.right if right is None else right
        self.refresh()

    def render(self) -> Content:
        # Hints that don't fit are dropped whole, from the end.
        left, end = self.left, self.left.plain.rfind("  ", 0, self.size.width + 2)
        if not self.right and left.cell_length > self.size.width and end > self.size.width // 2:
            left = left[:end]
        return spread(left, self.right, self.size.width)
