"""What a forgetting destroys, in a form that can be shown before it is carried out."""

from collections import Counter
from dataclasses import dataclass, field

from assistant.core.records import Fact, Record
from assistant.core.text import shorten
from assistant.memory.erasure.mentions import prose

_PREVIEW_WIDTH = 100


@dataclass(frozen=True)
class Erasure:
    """What a forgetting destroys. It is false if that is nothing."""

    records: tuple[Record, ...]
    kept: tuple[Fact, ...] = ()
    """Unrelated facts that stay, though the turns in which they were said go."""
    restored: tuple[Fact, ...] = ()
    """Facts that hold again."""
    _rewritten: tuple[Record, ...] = field(default=(), repr=False)
    _request: tuple[tuple[str, ...], str | None] = field(default=((), None), repr=False)
    _version: int = field(default=-1, repr=False)

    def __bool__(self) -> bool:
        return bool(self.records or self._rewritten)

    @property
    def counts(self) -> dict[str, int]:
        """By kind, leaving out Kith's own bookkeeping."""
        return dict(Counter(_label(record) for record in self._shown()))

    def describe(self) -> str:
        """Such as "2 turns, 1 fact"."""
        return ", ".join(f"{n:,} {kind}{'s' * (n != 1)}" for kind, n in self.counts.items()) or "a title or a quotation"

    def preview(self, limit: int = 20) -> list[str]:
        """A line of plain text for each record, facts first, and then what happens to others."""
        shown = [record for record in self._shown() if _text(record)]
        lines = [f"{_label(record)} {record.id[:8]}: {_text(record)}" for record in shown[:limit]]
        lines += [f"… and {len(shown) - limit:,} more"] * (len(shown) > limit)
        lines += [f"stays: {_text(fact)}" for fact in self.kept[:limit]]
        return lines + [f"holds again: {_text(fact)}" for fact in self.restored[:limit]]

    def _shown(self) -> list[Record]:
        shown = [record for record in self.records if record.portable and record.kind not in ("cues", "topic")]
        return sorted(shown, key=lambda r: (_label(r) != "fact", _label(r) != "turn", _label(r), _posix(r), r.id))


def _label(record: Record) -> str:
    if getattr(record, "origin", "") == "inferred":
        return "inference"
    if getattr(record, "role", "") == "document":
        return "passage"
    return {"profile": "profile line", "item": "list item"}.get(record.kind, record.kind)


def _text(record: Record) -> str:
    return shorten(next(prose(record), ""), _PREVIEW_WIDTH)


def _posix(record: Record) -> float:
    return record.moment.timestamp() if record.moment else 0
