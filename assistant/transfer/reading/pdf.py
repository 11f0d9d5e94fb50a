"""The text of a PDF's pages, by PDFium."""

import threading
from contextlib import closing
from itertools import pairwise
from typing import Any

from assistant.core.cancel import current_cancel
from assistant.transfer import limits
from assistant.transfer.incoming import Skip, UnreadableFile
from assistant.transfer.reading.document import Section

# PDFium is not safe across threads, even for different files.
_pdfium = threading.Lock()
# It keeps every object that it has parsed, pictures included, until the file is closed.
_PAGES_PER_OPENING = 100
# It puts U+FFFE or U+0002 where a hyphen broke a word over two lines.
_PLAIN = str.maketrans(
    {"\r": "", "\ufffe": "", "\x02": "", "\xad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
# In characters: a narrow column's line, and a page's. A full line has this share of the longest one's length.
_PART_OF_A_LINE, _LINE_OF_PROSE, _FULL = 25, 55, 0.8
_NO_TEXT = "page with no text, which is blank or scanned"


def pages(name: str, data: bytes) -> tuple[list[Section], list[Skip]]:
    """The pages that have text, and those that don't."""
    import pypdfium2

    texts: list[str] = []
    count = 1
    try:
        while len(texts) < count:
            with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
                if (count := len(document)) > limits.MAX_PAGES:
                    raise UnreadableFile(name, f"has {count:,} pages, and the limit is {limits.MAX_PAGES:,}. Split it.")
                texts += [_text(document, number) for number in range(len(texts), count)[:_PAGES_PER_OPENING]]
            if sum(map(len, texts)) > limits.MAX_ITEM_CHARACTERS:
                raise UnreadableFile(name, f"is over {limits.MAX_ITEM_CHARACTERS >> 20} MB of text. Split it.")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(name, "is encrypted with a password. Save a copy without one.") from error
        raise UnreadableFile(name, "is damaged or cut short, and can't be read as a PDF. Get it again.") from error
    read = {number: text for number, text in enumerate(texts, 1) if any(map(str.isalnum, text))}
    if not read:
        raise UnreadableFile(name, "has no text in it, as with a scan. Run it through OCR first.")
    missing = [Skip(_NO_TEXT, f"page {number}") for number in range(1, count + 1) if number not in read]
    return [Section(text, page=number) for number, text in read.items()], missing


def _text(document: Any, number: int) -> str:
    current_cancel().check()
    with closing(document[number]) as page, closing(page.get_textpage()) as words:
        return _unwrapped(str(words.get_text_range()).translate(_PLAIN))


def _unwrapped(text: str) -> str:
    """Join the lines that only the margin broke, since each line of a text is taken for a sentence."""
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    pieces = lines[:1]
    for line, following in pairwise(lines):
        runs_on = following[:1].islower() and len(line) >= _PART_OF_A_LINE
        full = len(line) >= max(_LINE_OF_PROSE, _FULL * width) and following[:1].isalnum()
        # The rows of a table or of a list of contents are long too, and end in a number.
        pieces += [" " if runs_on or (full and (line[-1].isalpha() or line[-1] == ",")) else "\n", following]
    return "".join(pieces)
