"""How each entry of a transcript looks."""

from functools import cached_property
from typing import TYPE_CHECKING

from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

from assistant.core.events import Source
from assistant.tui.ink import BAD, FAINT, GUESS, KITH, MEMORY, MUTED, WARNING, count, ink, line, link, speaker_name
from assistant.tui.widgets.entries import Banner, Entry, Note, Reply, Said

if TYPE_CHECKING:
    from assistant.tui.widgets.markdown import MarkdownLines

GUTTER = 2
# Longer lines are hard to read.
_WIDEST = 110
# A longer message is folded, so that a paste does not bury the conversation.
_FOLD_LINES, _FOLD_CHARACTERS = 12, 1000
_SOURCES_SHOWN = 3
_TONES = {
    "quiet": ("·", MUTED, MUTED),
    "memory": ("◆", MEMORY, MUTED),
    "warning": ("!", f"bold {WARNING}", WARNING),
    "error": ("✗", f"bold {BAD}", BAD),
    "reminder": ("◷", f"bold {GUESS}", f"bold {GUESS}"),
}


class Typesetter:
    """Good for one width and one theme."""

    def __init__(self, widget: Widget, width: int) -> None:
        self._widget = widget
        self._base = widget.visual_style
        self._width = max(8, min(width, _WIDEST) - GUTTER)
        self._gutters: dict[tuple[str, Style | None], list[Strip]] = {}

    @cached_property
    def _markdown(self) -> "MarkdownLines":
        # Not needed for the first paint, and slow to import.
        from assistant.tui.widgets.markdown import MarkdownLines

        return MarkdownLines(self._base)

    def lines(self, entry: Entry) -> list[Strip]:
        match entry:
            case Said():
                band = self._base + Style.parse("on $surface")
                return self._hang(ink("❯", f"bold {MUTED}"), self._wrap(_folded(entry), band), band)
            case Reply():
                body = self._markdown.draw(entry.markdown, self._width) if entry.text else []
                if entry.remark:
                    body = [*body, *self._wrap(ink(entry.remark, f"italic {MUTED}"))]
                if entry.cut_off:
                    body = [*body, *self._wrap(_cut_off(entry))]
                return self._hang(ink("●", KITH), [*body, *self._sources(entry)])
            case Note():
                mark, mark_style, style = _TONES[entry.tone]
                content = ink(entry.text, style)
                if entry.label:
                    content += ink("  ") + link(ink(entry.label, MEMORY), entry.action)
                return self._hang(ink(mark, mark_style), self._wrap(content))
            case Banner():
                return self._hang(ink(" "), self._wrap(entry.content))

    def _sources(self, reply: Reply) -> list[Strip]:
        shown = reply.sources[:_SOURCES_SHOWN]
        rows = [link(_source(source), f"source({reply.id!r}, {source.id!r})") for source in shown]
        if rest := reply.sources[_SOURCES_SHOWN:]:
            rows.append(link(ink(f"  and {len(rest)} more", FAINT), f"source({reply.id!r}, {rest[0].id!r})"))
        return [self._wrap(row.truncate(self._width, ellipsis=True))[0] for row in rows]

    def _wrap(self, content: Content, style: Style | None = None, width: int = 0) -> list[Strip]:
        width, style = width or self._width, style or self._base
        return Visual.to_strips(self._widget, content, width, None, style, apply_selection=False, pad=True)

    def _hang(self, mark: Content, body: list[Strip], style: Style | None = None) -> list[Strip]:
        key = mark.markup, style
        if key not in self._gutters:
            self._gutters[key] = [self._wrap(content, style, GUTTER)[0] for content in (mark, ink(" "))]
        first, rest = self._gutters[key]
        return [Strip.join([rest if index else first, strip]) for index, strip in enumerate(body)]


def _folded(said: Said) -> Content:
    start = "\n".join(said.text[:_FOLD_CHARACTERS].split("\n")[:_FOLD_LINES])
    if said.whole or start == said.text:
        return ink(said.text)
    size = f"\n… {count(len(said.text.split()), 'word')} in all. Click to unfold."
    return ink(start) + link(ink(size, f"italic {MUTED}"), f"unfold({said.id!r})")


def _cut_off(reply: Reply) -> Content:
    mark = ink("cut off at its limit", f"italic {MUTED}")
    return mark + "  " + link(ink("/continue", MEMORY), "command('continue')") if reply.continuable else mark


def _source(source: Source) -> Content:
    if source.kind == "fact":
        about = "" if source.speaker == "user" else f"{speaker_name(source.speaker)}: "
        return ink("↳ ", MEMORY) + line(about + source.text, MUTED)
    return ink("↳ ", MEMORY) + line(f"{speaker_name(source.speaker)}: “{source.text}”", MUTED)
