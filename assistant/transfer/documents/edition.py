"""A file as it is now, ready to be stored."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from assistant.core.records import Turn, derived_id
from assistant.language.terms import keywords
from assistant.transfer.documents.cutting import cut
from assistant.transfer.documents.withholding import prints
from assistant.transfer.reading import Document, Section
from assistant.transfer.sources import SourceFile

# The share of keywords that two drafts have in common. Unrelated notes seldom reach half of it.
_SAME_WORDS = 0.4
# How the first release stored these formats, when told to take them as text.
_RAW_OPENINGS = {"PDF": "%PDF-", "HTML": "<"}


@dataclass(frozen=True)
class Edition:
    source: SourceFile
    document: Document

    @cached_property
    def passages(self) -> list[Section]:
        return cut(self.document.sections)

    @cached_property
    def digest(self) -> str:
        return derived_id(*(passage.text for passage in self.passages))

    @cached_property
    def prints(self) -> set[str]:
        return prints(passage.text for passage in self.passages)

    @property
    def written_at(self) -> datetime | None:
        return self.document.dated or self.source.modified_at

    @cached_property
    def names(self) -> list[str]:
        """Each end of its path, shortest first."""
        parts = self.source.path.encode(errors="replace").decode().strip("/").split("/")
        return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]

    def follows(self, stored: list[Turn]) -> bool:
        """Whether a document of the same name, whose file is not known, is an earlier draft and not another file."""
        opening = _RAW_OPENINGS.get(self.document.format)
        if not stored or (opening and any(turn.text.startswith(opening) for turn in stored if not turn.position)):
            return True
        earlier = prints(turn.text for turn in stored)
        if 2 * len(earlier & self.prints) > len(earlier):
            return True
        old, new = (set(keywords(text)) for text in (" ".join(turn.text for turn in stored), self.document.text))
        return 2 * len(old & new) >= _SAME_WORDS * (len(old) + len(new))
