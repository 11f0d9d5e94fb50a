"""The count of what an import did."""

from collections import Counter
from dataclasses import dataclass, field

from assistant.core.records import Record, Turn
from assistant.transfer.incoming import Skip

# Enough to find the pattern in a fault, and few enough to read.
_EXAMPLES = 3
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

    def describe(self) -> str:
        """The summary as lines of plain text."""
        verbs = ("Would add", "Would update", "Would erase") if self.dry_run else ("Added", "Updated", "Erased")
        changes = zip(verbs, (self.added, self.updated, self.erased), strict=True)
        lines = [f"{verb} {counted(counts)}." for verb, counts in changes if counts] or ["Nothing new to import."]
        if self.already_there:
            lines.append(f"Already there: {counted(self.already_there)}.")
        lines += [f"Skipped {skipped.describe()}" for skipped in self.skipped]
        return "\n".join([f"Read as: {', '.join(self.formats)}.", *lines])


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
    _skipped: dict[str, Skipped] = field(default_factory=dict)

    def skip(self, skip: Skip, where: str = "") -> None:
        known = self._skipped.get(skip.reason, Skipped(skip.reason, 0, (), skip.fault))
        example = ": ".join(filter(None, (where, skip.detail))) if skip.fault else ""
        examples = (*known.examples, example)[:_EXAMPLES] if example else known.examples
        self._skipped[skip.reason] = Skipped(skip.reason, known.count + 1, examples, skip.fault)

    def summary(self, dry_run: bool) -> ImportSummary:
        counts = (dict(counts) for counts in (self.added, self.already_there, self.updated, self.erased))
        skipped = sorted(self._skipped.values(), key=lambda skipped: not skipped.fault)
        added, already_there, updated, erased = counts
        return ImportSummary(tuple(self.formats), added, already_there, updated, erased, tuple(skipped), dry_run)
