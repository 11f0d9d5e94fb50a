"""The count of what an import did."""

from collections import Counter
from dataclasses import dataclass, field

from assistant.core.records import Record, Turn
from assistant.core.text import printable, shorten
from assistant.transfer.incoming import Skip

# Enough to find the pattern in a fault, and few enough to read.
_EXAMPLES = 3
# Each of these is a whole file that the user may look for in vain.
_FILES_NAMED = 50
_FACTS_SHOWN, _FACT_WIDTH = 20, 100
_DID, _WOULD = ("Added", "Updated", "Removed", "Erased"), ("Would add", "Would update", "Would remove", "Would erase")
_NAMES = {
    "profile": "profile line",
    "item": "list item",
    "cues": "style cue",
    "trait": "trait choice",
    "tombstone": "forgotten id",
}


@dataclass(frozen=True)
class Skipped:
    reason: str
    count: int
    examples: tuple[str, ...]
    """Where the first few are."""
    fault: bool
    """Whether the file is at fault. Tool calls and the like are left out by design."""

    def describe(self) -> str:
        where = f" ({'; '.join(self.examples)})" if self.examples else ""
        return f"{self.count:,} × {self.reason}{where}"


@dataclass(frozen=True)
class ImportSummary:
    """The counts are by kind: conversation, turn, note, document, passage, fact and so on."""

    formats: tuple[str, ...]
    added: dict[str, int]
    already_there: dict[str, int]
    updated: dict[str, int]
    erased: dict[str, int]
    """What was here, and a memory file says was forgotten elsewhere."""
    skipped: tuple[Skipped, ...]
    dry_run: bool
    removed: dict[str, int] = field(default_factory=dict)
    """The documents, and the earlier wordings, that are no longer in their files."""
    facts: tuple[str, ...] = ()
    """The first of the notes that were taken as facts about the user."""

    def describe(self, unchanged: str = "Nothing new to import.") -> str:
        """The summary as lines of plain text."""
        verbs = _WOULD if self.dry_run else _DID
        changes = zip(verbs, (self.added, self.updated, self.removed, self.erased), strict=True)
        lines = [f"{verb} {counted(counts)}." for verb, counts in changes if counts] or [unchanged]
        if self.facts:
            lines += [
                f"{'Would take' if self.dry_run else 'Taken'} as facts about you:",
                *(f"- {f}" for f in self.facts),
            ]
            lines += ["- and more"] * (len(self.facts) == _FACTS_SHOWN < self.added.get("note", 0))
        if self.already_there:
            lines.append(f"Already there: {counted(self.already_there)}.")
        lines += [f"Skipped {skipped.describe()}" for skipped in self.skipped]
        return "\n".join([f"Read as: {', '.join(self.formats)}."] * bool(self.formats) + lines)


def label(record: Record) -> str:
    """The name under which a record is counted."""
    if isinstance(record, Turn):
        return {"note": "note", "document": "passage"}.get(record.role, "turn")
    return "document" if getattr(record, "source", "") == "document" else record.kind


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{n:,} {_NAMES.get(kind, kind)}{'s' * (n != 1)}" for kind, n in counts.items())


@dataclass
class Tally:
    formats: dict[str, None] = field(default_factory=dict)
    added: Counter[str] = field(default_factory=Counter)
    already_there: Counter[str] = field(default_factory=Counter)
    updated: Counter[str] = field(default_factory=Counter)
    erased: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    _facts: list[str] = field(default_factory=list)
    _skipped: dict[str, Skipped] = field(default_factory=dict)

    def skip(self, skip: Skip, where: str = "") -> None:
        known = self._skipped.get(skip.reason, Skipped(skip.reason, 0, (), skip.fault))
        example = ": ".join(filter(None, (where, skip.detail))) if skip.fault else ""
        # A fault with no line or file to point to is about a whole file or folder.
        examples = (*known.examples, example)[: _EXAMPLES if where else _FILES_NAMED] if example else known.examples
        self._skipped[skip.reason] = Skipped(skip.reason, known.count + 1, examples, skip.fault)

    def took(self, fact: str) -> None:
        if len(self._facts) < _FACTS_SHOWN:
            self._facts.append(shorten(printable(fact), _FACT_WIDTH))

    def summary(self, dry_run: bool) -> ImportSummary:
        return ImportSummary(
            formats=tuple(self.formats),
            added=dict(+self.added),
            already_there=dict(+self.already_there),
            updated=dict(+self.updated),
            erased=dict(+self.erased),
            skipped=tuple(sorted(self._skipped.values(), key=lambda skipped: not skipped.fault)),
            dry_run=dry_run,
            removed=dict(+self.removed),
            facts=tuple(self._facts),
        )
