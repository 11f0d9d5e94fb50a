"""Cutting Markdown at its headings, and putting its wiki links and checkboxes into words."""

import re
from functools import cache
from typing import TYPE_CHECKING

from assistant.memory.passages import DONE, OPEN
from assistant.transfer.reading.document import Section

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A longer one is a paragraph that happens to stand above a rule.
_LONGEST_HEADING = 200
_CODE_OR_WIKI_LINK = re.compile(r"(`[^`]*`)|!?\[\[([^\[\]]+)\]\]")
_CHECKBOX = re.compile(r"^([\s>]*(?:[-*+]|\d{1,4}[.)])\s+)\[([ xX])\]\s+(?=\S)")
_EMBEDDED_DATA = re.compile(r"data:[\w.+-]+/[\w.+-]+;base64,[A-Za-z0-9+/=]+")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "html_block"])


def outline(markdown: str) -> list[Section]:
    """A heading with nothing under it belongs with what follows."""
    lines = [line.rstrip() for line in re.split(r"\r\n?|\n", _EMBEDDED_DATA.sub("", markdown))]
    tokens = _parser().parse("\n".join(lines))
    code = {number for token in tokens if token.type == "fence" and token.map for number in range(*token.map)}
    lines = [line if number in code or "[" not in line else _in_words(line) for number, line in enumerate(lines)]
    sections: list[Section] = []
    headings: list[str] = []
    start = 0
    for token, content in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
        if token.type != "heading_open" or token.level or not token.map:
            continue
        if not (title := _in_words(content.content)) or "\n" in title or len(title) > _LONGEST_HEADING:
            continue
        if body := "\n".join(lines[start : token.map[0]]).strip():
            sections.append(Section(body, tuple(headings)))
            headings = []
        headings.append(f"{'#' * int(token.tag[1])} {title}")
        start = token.map[1]
    body = "\n".join(lines[start:]).strip()
    return [*sections, Section(body, tuple(headings))] if body or headings else sections


def _in_words(line: str) -> str:
    line = _CHECKBOX.sub(lambda box: f"{box[1]}{OPEN if box[2] == ' ' else DONE} ", line)
    return _CODE_OR_WIKI_LINK.sub(lambda found: found[1] or _link_words(found[2]), line)


def _link_words(link: str) -> str:
    """What a notes app shows: the alias, or else the page and its heading. A picture's "alias" is its width."""
    target, _, alias = link.replace("\\|", "|").partition("|")
    if alias.strip() and not re.fullmatch(r"\d+(x\d+)?", alias):
        return alias.strip()
    page, _, heading = target.partition("#")
    return ", ".join(filter(None, (page.rpartition("/")[2].strip(), heading.partition("^")[0].strip())))
