"""Markdown as lines of the terminal, one top-level block at a time, so that a growing reply redraws only its last."""

import io
from collections.abc import Iterator
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.token import Comment, Generic, Keyword, Name, Number, String
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.segment import Segment
from rich.style import Style as RichStyle
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.theme import Theme
from textual.strip import Strip
from textual.style import Style

from assistant.core.text import printable
from assistant.tui.ink import FAINT, GOOD, GUESS, KITH, MEMORY, MUTED

# With HTML off, `vector<int>` stays text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
# The blocks of the reply in progress, and of the few before it.
_BLOCKS_KEPT = 64
_STYLES = {
    **{f"h{level}": f"bold {KITH}" for level in range(1, 7)},
    "code": MEMORY,
    "code_block": "on $surface",
    "block_quote": f"italic {MUTED}",
    "item.bullet": KITH,
    "item.number": KITH,
    "hr": FAINT,
    "link": "underline",
    "link_url": MUTED,
    "table.border": FAINT,
    "table.header": "bold",
}
_SYNTAX = {
    Comment: f"italic {MUTED}",
    Keyword: GUESS,
    Name.Function: KITH,
    Name.Class: KITH,
    Name.Tag: KITH,
    Name.Builtin: MEMORY,
    Number: MEMORY,
    String: GOOD,
    Generic.Inserted: GOOD,
    Generic.Deleted: "$text-error",
}


def code_blocks(markdown: str) -> list[str]:
    return [token.content.rstrip("\n") for token in _PARSER.parse(markdown) if token.type in ("fence", "code_block")]


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        colours = ANSISyntaxTheme({token: console.get_style(str(token).lower()) for token in _SYNTAX})
        syntax = Syntax(str(self.text).rstrip(), self.lexer_name, theme=colours, word_wrap=True, padding=(0, 1))
        for line in console.render_lines(syntax, options, style=console.get_style(self.style_name), new_lines=True):
            yield from line


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Document(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _Heading,
    }


class MarkdownLines:
    """Draws in the colours of the theme that was current when it was made."""

    def __init__(self, base: Style) -> None:
        def resolved(style: str) -> RichStyle:
            given = Style.parse(style)
            blended = (base + given).rich_style
            colours = RichStyle(color=blended.color, bgcolor=blended.bgcolor if given.background else None)
            return colours + RichStyle(bold=given.bold, italic=given.italic, underline=given.underline)

        styles = {f"markdown.{name}": resolved(style) for name, style in _STYLES.items()}
        styles |= {str(token).lower(): resolved(style) for token, style in _SYNTAX.items()}
        self._console = Console(theme=Theme(styles), file=io.StringIO(), legacy_windows=False)
        self._base = base.rich_style
        # One for all blocks, since making it builds a parser.
        self._document = _Document("", hyperlinks=False)
        self._drawn: dict[tuple[str, int], list[Strip]] = {}

    def draw(self, markdown: str, width: int) -> list[Strip]:
        lines: list[Strip] = []
        for source, tokens in _blocks(printable(markdown)):
            block = self._drawn.pop((source, width), None) or self._draw(tokens, width)
            self._drawn[source, width] = block
            lines += [Strip([]), *block] if lines else block
        for stale in list(self._drawn)[:-_BLOCKS_KEPT]:
            del self._drawn[stale]
        return lines

    def _draw(self, tokens: list[Token], width: int) -> list[Strip]:
        for child in (child for token in tokens for child in token.children or ()):
            # A character reference can spell what `printable` drops, and in chat a line break is meant.
            child.content = printable(child.content)
            child.type = "hardbreak" if child.type == "softbreak" else child.type
        self._document.parsed = tokens
        lines = self._console.render_lines(self._document, self._console.options.update(width=width), pad=False)
        strips = [Strip(Segment.apply_style(line, self._base)) for line in lines]
        filled = [index for index, strip in enumerate(strips) if strip.text.strip()]
        return strips[filled[0] : filled[-1] + 1] if filled else []


def _blocks(markdown: str) -> Iterator[tuple[str, list[Token]]]:
    lines = markdown.split("\n")
    block: list[Token] = []
    for token in _PARSER.parse(markdown):
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            start, end = block[0].map or (0, len(lines))
            yield "\n".join(lines[start:end]), block
            block = []
