"""HTML as Markdown, which keeps its headings, lists and tables."""

import warnings

from assistant.transfer.incoming import UnreadableFile

_UNSEEN = "head > :not(body), title, script, style, template, svg, [hidden]"
# Addresses and emphasis say nothing to a reader, and an embedded picture is binary data.
_WORDS_ONLY = ["a", "img", "video", "b", "strong", "i", "em", "hr"]
# Google's list of activities: its times are written for the reader's language and can't be relied on.
_TAKEOUT = (b'class="outer-cell', b'class="mdl-typography--title">Gemini')


def read(name: str, data: bytes) -> str:
    if all(mark in data for mark in _TAKEOUT):
        raise UnreadableFile(
            name,
            "is Gemini's activity as a web page. In Google Takeout, export My Activity again, and under “Multiple "
            "formats” choose JSON.",
        )
    return markdown_of(data)


def markdown_of(markup: str | bytes) -> str:
    """Bytes are read in the encoding that the page declares."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    with warnings.catch_warnings():
        # It warns of XHTML, and of a fragment that looks like a file's name.
        warnings.simplefilter("ignore")
        page = BeautifulSoup(markup, "html.parser")
    for element in page.select(_UNSEEN):
        element.decompose()
    for box in page.select("li input[type=checkbox]"):
        box.replace_with("[x] " if box.has_attr("checked") else "[ ] ")
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        strip=_WORDS_ONLY,
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        # Joins the lines of a paragraph, which would each be taken for a sentence.
        wrap=True,
        wrap_width=None,
    )
    return str(converter.convert_soup(page)).replace("\xa0", " ").replace("\xad", "").strip()
