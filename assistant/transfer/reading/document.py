"""What a file says."""

from dataclasses import dataclass
from datetime import datetime

from assistant.core.text import shorten
from assistant.transfer.incoming import Skip

_PLACE_WIDTH = 80


@dataclass(frozen=True)
class Section:
    """A page, or what stands under one heading."""

    body: str
    headings: tuple[str, ...] = ()
    """As Markdown lines. There are several where one follows another with nothing between."""
    page: int | None = None

    @property
    def text(self) -> str:
        return "\n\n".join((*self.headings, self.body)).strip()

    @property
    def place(self) -> str:
        """How it is cited: "page 3", its heading, or nothing."""
        if self.page:
            return f"page {self.page}"
        return shorten(self.headings[-1].lstrip("#"), _PLACE_WIDTH) if self.headings else ""


@dataclass(frozen=True, kw_only=True)
class Document:
    name: str
    format: str
    """PDF, Word, HTML, EPUB or text."""
    sections: tuple[Section, ...]
    dated: datetime | None = None
    """The date that its front matter or its name gives."""
    raw: str = ""
    """For a text file, its text as it was written."""
    left_out: tuple[Skip, ...] = ()

    @property
    def text(self) -> str:
        """All of it, with each page after its number."""
        return "\n\n".join(f"[{one.place}]\n{one.text}" if one.page else one.text for one in self.sections)
